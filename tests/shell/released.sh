# shellcheck shell=bash disable=SC2154
# What release 1.0 (commit 8510460) promised. Later releases may add to it, and take nothing away.
# The files of tests/released were made by that release, and are never made again.

# interface FILTER: its pads and flags; each option's place, type, default, range and whether it is a
# command; and each named value. The place counts, since options may go unnamed.
interface() {
    ffmpeg -hide_banner -h "filter=$1$twin" | awk -v filter="$1" '
        function part(pattern) { return match($0, pattern) ? substr($0, RSTART + 1, RLENGTH - 2) : "" }
        /^    (In|Out)puts:/ { side = $1 }
        /^ +(#[0-9]|dynamic)/ { print filter, side, $1, $2 }
        /support for timeline/ { print filter, "timeline" }
        /^   [^ ].* \.\.FV/ {
            option = $1
            print filter, "option", ++place, $1, $2, part("\\(default [^ ()]*\\)$")
            if ($3 ~ /T/) print filter, "command", $1
            if (split(part("\\(from [^ ]* to [^ ]*\\)"), range, " ")) print filter, "range", $1, range[2], range[4]
        }
        /^     [^ ].* \.\.FV/ { print filter, "value", option, $1, $2 ~ /FV/ ? "" : $2 }' | sed 's/ *$//;s/INT_MAX/2147483647/'
}

check_options() {
    local filter
    cut -d' ' -f1 "$PROJECT/tests/released/options.txt" | uniq | while read -r filter; do
        twin=$([ "$filter" = copymarks ] || echo "$twin") interface "$filter"
    done >today
    awk 'NR == FNR { has[$0]; if ($2 == "range") { low[$1, $3] = $4; high[$1, $3] = $5 }; next }
        $2 == "range" ? !(($1, $3) in low) || low[$1, $3] > $4 || high[$1, $3] < $5 : !($0 in has) { print "lost:", $0; lost = 1 }
        END { exit lost }' today "$PROJECT/tests/released/options.txt"
}

test_options_of_the_software_filters() {
    check_options
}

test_options_of_the_cuda_filters() {
    needs filter gaussian_cuda
    twin=_cuda check_options
}

# A bar of 3x1 pixels from (2, 1), and a dot at (0, 3).
scene() {
    paint 6x4 gray "255*between(X,2,4)*eq(Y,1)+$(dot 0 3 255)"
}

twin_columns_and_keys() {
    local fields=x,y,area,mass,x1,y1,x2,y2,angle,major,minor
    same "$(run "$(scene)" centroid=stats_file=- -f null - | sed -n 1p)" frame,pts_time,found,$fields,peak_x,peak_y,threshold
    same "$(run "$(scene)" blobs=stats_file=- -f null - | sed -n 1p)" frame,pts_time,id,$fields
    keys() {
        run "$(scene)" "$1:stats_file=-:stats_format=jsonl" -f null - | grep -o '"[^"]*"' | xargs | tr ' ' ,
    }
    same "$(keys centroid=projections=1)" frame,pts_time,found,$fields,peak_x,peak_y,threshold,column_sums,row_sums
    same "$(keys blobs=max_blobs=1)" frame,pts_time,threshold,left_out,blobs,id,$fields
    same "$(run "$(scene)" centroid,blobs,metadata=print:file=- -f null - | sed -n 's/^lavfi\.\(.*\)=.*/\1/p' | sort | xargs)" \
        "$(echo blobs.count centroid.{found,x,y,area,mass,x1,y1,x2,y2,angle,major,minor,peak_x,peak_y,threshold} | tr ' ' '\n' | sort | xargs)"
}

# The variance of three neighbours is 2/3.
twin_a_program_built_against_its_header() {
    same "$("$BUILD/tests/released" "$(scene),${twin:+hwupload_cuda,}$(spell centroid=99.5:roi_h=2:projections=1,blobs=weight=intensity:track=1:max_blobs=1)" 2>log)" \
        'kind 1 flags 2 size 6x4 depth 8 objects 1 left_out 0 threshold 99.5 area 3 peak 2 1
id 0 box 2 1 4 1 area 3 mass 3 sums 9 3 29 9 3 at 3 1 axes 0 0.8165 0.0000
peak sums 1 3
kind 2 flags 1 size 6x4 depth 8 objects 1 left_out 1 threshold 127 area 0 peak 0 0
id 0 box 2 1 4 1 area 3 mass 765 sums 2295 765 7395 2295 765 at 3 1 axes 0 0.8165 0.0000'
}
