# The PNG is the SVG at one and a half times the size. Cairo's fonts are in points, 4/3 of a pixel.
svg = sprintf("svg size %d,%d dynamic", width, height)
png = sprintf("pngcairo size %d,%d fontscale 1.125 linewidth 1.5 pointscale 1.5", \
              width * 3 / 2, height * 3 / 2)
terminal(format) = "set terminal " . value(format) . " noenhanced font body background 'white'"
body = "sans-serif,12"
small = "sans-serif,11"
subheading = "sans-serif,14"
heading = "sans-serif,18"

set encoding utf8
unset key
set border 3 linecolor rgb "#888888"
set tics textcolor rgb "#444444"
set grid xtics ytics back linetype 1 linecolor rgb "#ebebeb"
set errorbars 0.6
