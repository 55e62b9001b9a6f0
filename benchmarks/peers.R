# Times one call of an R peer. Arguments: the case, a file of columns, how many, and numbers.
given <- commandArgs(trailingOnly = TRUE)
columns <- matrix(readBin(given[2], "double", file.size(given[2]) / 8), ncol = as.integer(given[3]))
numbers <- as.numeric(given[-(1:3)])
xy <- columns[, 1:2]
suppressMessages(library(adehabitatHR))

call <- switch(given[1],
  bkde2D = function() {
    ends <- list(numbers[2:3], numbers[2:3])
    KernSmooth::bkde2D(xy, rep(numbers[1], 2), c(512, 512), ends)
  },
  href = function() {
    density <- kernelUD(SpatialPoints(xy), h = "href", grid = 512)
    lapply(c(50, 95), function(level) getverticeshr(density, level))
  },
  lscv = function() kernelUD(SpatialPoints(xy), h = "LSCV"),
  `plugin-ks` = function() ks::Hpi(xy),
  locoh = function() LoCoH.k(SpatialPoints(xy), k = numbers[1]),
  bridge = {
    path <- as.ltraj(as.data.frame(xy), as.POSIXct(columns[, 3], tz = "UTC"), id = "a")
    centres <- function(start, count) start + numbers[2] * (seq_len(count) - 0.5)
    cells <- expand.grid(centres(numbers[3], numbers[4]), centres(numbers[5], numbers[6]))
    grid <- SpatialPixels(SpatialPoints(cells))
    function() kernelbb(path, sig1 = numbers[1], sig2 = 20, grid = grid)
  }
)

times <- c()
while (sum(times) < 3 && length(times) < 10) {
  times <- c(times, system.time(suppressWarnings(call()))[["elapsed"]])
}
cat(min(times), "\n")
