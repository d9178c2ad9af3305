#!/bin/sh
# A whole game against bots, in curl and jq.  Usage: sh play.sh [URL] [doudizhu|mahjong]
set -eu
url=${1:-http://127.0.0.1:8000}
game=${2:-doudizhu}

# Prints a reply, or stops the script with the server's reason.
call() { reply=$(curl -sS --fail-with-body "$@") || { printf '%s\n' "$reply" >&2; exit 1; }; printf %s "$reply"; }

setup=$(jq -n --arg game "$game" '{$game, bots: (if $game == "mahjong" then 3 else 2 end), pace: "instant"}')
created=$(call "$url/v1/tables" -d "$setup")
table=$url/v1/tables/$(printf %s "$created" | jq -r .id)
seated=$(call "$table/seats" -d '{"name": "curl"}')
auth="Authorization: Bearer $(printf %s "$seated" | jq -r .token)"

while :; do
    view=$(call -H "$auth" "$table")
    # With an open hint, its first option and its id make an action. Without one, wait for the next event.
    next=$(printf %s "$view" | jq -rc '
        if .status == "finished" then "done"
        elif .hint then .hint.options[0] + {hintId: .hint.id}
        else .lastEventId end')
    case $next in
        done) break ;;
        '{'*) printf '%s\n' "$next"; call -H "$auth" "$table/actions" -d "$next" ;;
        *) call -H "$auth" "$table/events?after=$next&waitSeconds=30" >/dev/null ;;
    esac
done
printf %s "$view" | jq -c '{id, totals}'
