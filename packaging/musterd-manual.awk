# Turns `musterd --help` into a man page.
{ gsub(/-/, "\\-") }

NR == 1 {
    print ".TH MUSTERD 8 \"\" \"Muster " version "\" \"Muster Manual\"\n.nh\n.ad l"
    print ".SH NAME\nmusterd \\- the controller of Muster's job queues"
    print ".SH SYNOPSIS\n\\fBmusterd\\fR [FLAG...]"
    print ".SH DESCRIPTION\n" $0 "\n.SH OPTIONS"
}
/^  [^ ]/ { print ".TP\n\\fB" substr($0, 3) "\\fR" }
/^   / { sub(/^ +/, "\\\\\\&"); print }

END {
    print ".SH FILES\n.TP\n.I " share "/muster/deploy"
    print "What a cluster needs first. Install it with \\fBkubectl apply \\-k\\fR."
    print ".TP\n.I " share "/doc/muster/docs\nThe manual.\n.SH SEE ALSO\n.BR muster (1)"
}
