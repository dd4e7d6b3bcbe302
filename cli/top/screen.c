#include "cli/top/screen.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <locale.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#undef lines /* term.h makes a macro of each capability */

enum {
    ESCAPE_WAIT_MS = 50, /* for the rest of a key's code, before Esc counts as a key itself */
    CODE_BOLD = 1,
    CODE_DIM = 2,
    CODE_BLACK = 30,
};

static const int deadly_signals[] = {SIGHUP, SIGINT,  SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM,
                                     SIGILL, SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV, SIGXCPU};

/* Signal handlers get no context. */
static struct {
    SCREEN *screen;
    bool unicode;
    struct termios modes;
    struct text farewell; /* the codes that undo ours */
    struct sigaction actions[COUNT_OF(deadly_signals)];
} terminal;

static void restore_actions(void)
{
    for (size_t i = 0; i < COUNT_OF(deadly_signals); i++)
        sigaction(deadly_signals[i], &terminal.actions[i], NULL);
}

/* endwin is not safe in a handler. The signal then does what it would have done. */
static void on_deadly_signal(int signal_number)
{
    if (write(STDOUT_FILENO, terminal.farewell.bytes, terminal.farewell.length) >= 0)
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    restore_actions();
    raise(signal_number);
}

/* Before ncurses starts, so that it leaves these signals alone. */
static void catch_deadly_signals(void)
{
    for (size_t i = 0; i < COUNT_OF(deadly_signals); i++) {
        sigaction(deadly_signals[i], NULL, &terminal.actions[i]);
        if (terminal.actions[i].sa_handler != SIG_IGN)
            sigaction(deadly_signals[i], &(struct sigaction){.sa_handler = on_deadly_signal}, NULL);
    }
}

static void prepare_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "rmkx", "cnorm", "rmcup"};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *code = tigetstr(capabilities[i]);
        /* From "$<" on it is a delay, for terminals on a wire. */
        if (code)
            text_append(&terminal.farewell, code, strcspn(code, "$"));
    }
}

/* Each pair has the number of its colour. */
static void prepare_colours(void)
{
    if (!has_colors() || start_color() == ERR)
        return;
    short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
    for (int colour = COLOR_RED; colour <= COLOR_WHITE; colour++)
        init_pair((short)colour, (short)colour, background);
}

/* newterm leaks when it fails, so it is not the one to find out. */
static bool is_known_terminal(void)
{
    int complaint;
    if (setupterm(NULL, STDOUT_FILENO, &complaint) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

bool screen_open(const struct console *console, struct error *error)
{
    terminal.unicode = console->unicode && setlocale(LC_CTYPE, "");
    tcgetattr(STDIN_FILENO, &terminal.modes);
    catch_deadly_signals();
    terminal.screen = is_known_terminal() ? newterm(NULL, stdout, stdin) : NULL;
    if (!terminal.screen) {
        restore_actions();
        return FAIL(error, "this system does not know the terminal \"%s\"; try TERM=xterm",
                    getenv("TERM"));
    }
    prepare_farewell();
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_WAIT_MS);
    curs_set(0);
    if (console->colour)
        prepare_colours();
    return true;
}

void screen_close(void)
{
    endwin();
    restore_actions();
    delscreen(terminal.screen);
    text_free(&terminal.farewell);
}

void screen_measure(struct console *console)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col &&
        is_term_resized(size.ws_row, size.ws_col))
        resizeterm(size.ws_row, size.ws_col);
    console->width = (size_t)COLS;
    console->height = (size_t)LINES;
}

/* Moves past one of the console's codes, which are all ESC [ NUMBER m. */
static attr_t read_style(const char **text)
{
    char *end;
    long code = strtol(*text + strlen("\033["), &end, 10);
    *text = end + 1;
    if (code > CODE_BLACK)
        return COLOR_PAIR((int)code - CODE_BLACK);
    if (code == CODE_BOLD)
        return A_BOLD;
    return code == CODE_DIM ? A_DIM : A_NORMAL;
}

/* Moves past one character of valid UTF-8. One that cannot be shown becomes a question mark. */
static wchar_t read_character(const char **text)
{
    size_t length = 1;
    while (((unsigned char)(*text)[length] & 0xc0) == 0x80)
        length++;
    wchar_t character = L'?';
    if (length == 1 || terminal.unicode)
        mbrtowc(&character, *text, length, &(mbstate_t){0});
    *text += length;
    return wcwidth(character) < 0 ? L'?' : character;
}

static void paint_line(int row, const char *text, bool selected)
{
    attrset(selected ? A_REVERSE : A_NORMAL);
    mvhline(row, 0, ' ', COLS);
    for (int column = 0; *text;) {
        if (*text == '\033') {
            attr_t style = read_style(&text);
            attrset((int)(selected ? A_REVERSE : style));
            continue;
        }
        wchar_t character = read_character(&text);
        column += wcwidth(character);
        if (column > COLS)
            return;
        addnwstr(&character, 1);
    }
}

void screen_paint(const struct frame *frame)
{
    erase();
    for (size_t i = 0; i < MIN_OF(frame->lines.count, (size_t)LINES); i++)
        paint_line((int)i, frame->lines.items[i], i && i == frame->selected);
    refresh();
}

static int translate(int code)
{
    static const struct {
        int code;
        enum key key;
    } keys[] = {
        {KEY_UP, PRESSED_UP},         {KEY_DOWN, PRESSED_DOWN},
        {KEY_PPAGE, PRESSED_PAGE_UP}, {KEY_NPAGE, PRESSED_PAGE_DOWN},
        {KEY_HOME, PRESSED_HOME},     {KEY_END, PRESSED_END},
        {'\t', PRESSED_NEXT},         {KEY_RIGHT, PRESSED_NEXT},
        {KEY_BTAB, PRESSED_PREVIOUS}, {KEY_LEFT, PRESSED_PREVIOUS},
        {'\n', PRESSED_ENTER},        {KEY_ENTER, PRESSED_ENTER},
        {'\033', PRESSED_ESCAPE},     {KEY_BACKSPACE, PRESSED_BACKSPACE},
        {'\b', PRESSED_BACKSPACE},    {'\177', PRESSED_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].code == code)
            return (int)keys[i].key;
    }
    return code >= ' ' && code <= '~' ? code : PRESSED_NOTHING;
}

int screen_read_key(void)
{
    for (int code; (code = getch()) != ERR;) {
        if (code == '\f')
            clearok(curscr, true);
        if (translate(code))
            return translate(code);
    }
    return PRESSED_NOTHING;
}
