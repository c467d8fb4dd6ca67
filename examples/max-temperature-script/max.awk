# Keeps each year's highest temperature. It prints what it reads, so it is a combiner too.
BEGIN { FS = OFS = "\t" }

NR > 1 && $1 != year { print year, highest }
NR == 1 || $1 != year || $2 > highest { year = $1; highest = $2 }
END { if (NR > 0) print year, highest }
