# Makes rocm-doctor-findings(7) from checks/data/findings/*.ini, which "rocm-doctor help" prints too.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return (text ~ /^[.']/) ? "\\&" text : text
}

BEGIN {
    print ".TH ROCM\\-DOCTOR\\-FINDINGS 7 2026-12-25 rocm\\-doctor"
    print ".SH NAME"
    print "rocm\\-doctor\\-findings \\- what each finding of rocm\\-doctor means"
    print ".SH DESCRIPTION"
    print "A finding's id is permanent and names a cause, whichever check or command raises it."
    print ".B rocm\\-doctor help"
    print ".I ID"
    print "prints the same text."
    print ".SH FINDINGS"
}

/^\[/ {
    print ".SS " roff(substr($0, 2, length($0) - 2))
    previous = ""
}

/^(summary|why|fix) = / {
    text = roff(substr($0, length($1) + 4))
    if ($1 != previous && $1 != "summary")
        print ".PP"
    if ($1 != previous && $1 == "fix")
        print ".B Fix:"
    print text ($1 == "summary" ? "." : "")
    previous = $1
}

END {
    print ".SH SEE ALSO"
    print ".BR rocm\\-doctor (1)"
}
