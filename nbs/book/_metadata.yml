filters: [download.lua]
