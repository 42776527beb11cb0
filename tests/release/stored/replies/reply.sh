# A `command` generator. It notes each symbol that it is asked for, and prints the reply to it.
cd "$(dirname "$0")"
echo "$COVERGEN_SYMBOL" >> asked
if [ -e "$COVERGEN_SYMBOL.kill" ]; then
  until grep -qs '"settled": \[[^]]* tax"' ../shop/.covergen/runs/*/shop.json; do sleep 0.1; done
  kill -s KILL $PPID
fi
cat "$COVERGEN_SYMBOL.md"
