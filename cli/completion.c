/* muster completion: a script for each shell, which leaves every decision to `__complete`. */
#include "cli/command.h"

/* COMP_WORDS is split at = and :, so the line is split again here. */
static const char bash_script[] =
    "_muster() {\n"
    "    local line=${COMP_LINE:0:COMP_POINT} words word typed\n"
    "    read -ra words <<<\"$line\"\n"
    "    [[ $line == *' ' ]] && words+=('')\n"
    "    words=(\"${words[@]/#\\~\\//$HOME/}\")\n"
    "    typed=${words[${#words[@]} - 1]}\n"
    "    typed=${typed#-*=}\n"
    "    COMPREPLY=()\n"
    "    while IFS=$'\\t' read -r word _; do\n"
    "        case $word in\n"
    "        :0) compopt -o default ;;\n"
    "        :*) ;;\n"
    "        *) COMPREPLY+=(\"${word#\"${typed%\"${typed##*:}\"}\"}\") ;;\n"
    "        esac\n"
    "    done < <(\"${words[0]}\" __complete -- \"${words[@]:1}\" 2>/dev/null)\n"
    "}\n"
    "complete -F _muster muster\n";

static const char zsh_script[] =
    "#compdef muster\n"
    "_muster() {\n"
    "    local -a lines candidates typed\n"
    "    local line\n"
    "    typed=(\"${(@Q)words[1,CURRENT-1]}\" \"$PREFIX\")\n"
    "    typed=(\"${(@)typed/#\\~\\//$HOME/}\")\n"
    "    lines=(\"${(@f)$(\"$typed[1]\" __complete -- \"${(@)typed[2,-1]}\" 2>/dev/null)}\")\n"
    "    compset -P 1 '-*='\n"
    "    if [[ $lines[-1] == :0 ]]; then\n"
    "        _files\n"
    "        return\n"
    "    fi\n"
    "    for line in $lines[1,-2]; do\n"
    "        candidates+=(\"${${line//:/\\\\:}/$'\\t'/:}\")\n"
    "    done\n"
    "    _describe muster candidates\n"
    "}\n"
    "if [[ $funcstack[1] == _muster ]]; then _muster; else compdef _muster muster; fi\n";

static const char fish_script[] =
    "function __muster_complete\n"
    "    set -l words (commandline -opc | string replace -r '^~/' \"$HOME/\")\n"
    "    set -l typed (commandline -ct)\n"
    "    set -l flag (string match -r -- '^-[^=]*=' \"$typed\")\n"
    "    for line in ($words[1] __complete -- $words[2..] \"$typed\" 2>/dev/null)\n"
    "        switch $line\n"
    "            case :0\n"
    "                for path in (__fish_complete_path (string replace -r -- '^-[^=]*=' '' \\\n"
    "                        \"$typed\"))\n"
    "                    printf '%s\\n' \"$flag$path\"\n"
    "                end\n"
    "            case ':*'\n"
    "            case '*'\n"
    "                printf '%s\\n' \"$flag$line\"\n"
    "        end\n"
    "    end\n"
    "end\n"
    "complete -c muster -f -a '(__muster_complete)'\n";

static enum exit_code run_completion(const struct arguments *arguments, struct console *console)
{
    static const char *const scripts[] = {bash_script, zsh_script, fish_script};
    const char *shell = arguments->operands.items[0];
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        if (text_equal(shell, completion_command.choices[i])) {
            text_add(&console->out, scripts[i]);
            return EXIT_OK;
        }
    }
    console_warn(console, "there is no completion for \"%s\"; use bash, zsh or fish", shell);
    return EXIT_USAGE;
}

const struct command completion_command = {
    .name = "completion",
    .section = SECTION_OTHER,
    .operands = "bash|zsh|fish",
    .fewest_operands = 1,
    .most_operands = 1,
    .choices = CHOICES("bash", "zsh", "fish"),
    .summary = "Print a script that completes commands, flags and job names",
    .description = "`make install` puts the scripts where the shells look for them. To load one "
                   "by hand, run `source <(muster completion bash)`, the same for zsh after "
                   "compinit, or `muster completion fish | source`.\n"
                   "`kubectl muster` is completed by kubectl's own script, provided that "
                   "kubectl_complete-muster, a link to muster, is on the PATH.",
    .examples = {{"completion bash >>~/.bashrc", "load it in every new bash"}},
    .run = run_completion,
};
