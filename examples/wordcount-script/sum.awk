# Adds up each word's counts. Equal words are neighbours, because the input is sorted.
BEGIN { FS = "\t" }

# Appending "" compares as text, so that 7 and 07 stay two words.
NR > 1 && $1 "" != word { printf "%s\t%.0f\n", word, total; total = 0 }
{ word = $1 ""; total += $2 }
END { if (NR > 0) printf "%s\t%.0f\n", word, total }
