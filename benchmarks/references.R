# The results of adehabitatHR and ks on the simulated tracks, which tests/test_peers.py reads.
# It needs sf and jsonlite too. From the project's folder: Rscript benchmarks/references.R
suppressMessages(library(adehabitatHR))

fixes <- read.csv("tests/peers/simulated.csv.gz")
fixes$time <- as.POSIXct(fixes$time, tz = "UTC")
tracks <- split(fixes, fixes$id)
points <- function(track) SpatialPoints(track[c("x", "y")])
each <- function(values, f) lapply(setNames(values, values), f)

# Square cells that reach `margin` metres beyond the fixes.
lattice <- function(track, cell, margin) {
  axis <- function(values) seq(min(values) - margin, max(values) + margin, by = cell)
  SpatialPixels(SpatialPoints(expand.grid(x = axis(track$x), y = axis(track$y))))
}

areas <- function(density) {
  each(c(50, 95), function(level) getverticeshr(density, level, unout = "m2")$area)
}

classic <- function(track) {
  xy <- points(track)
  grid <- lattice(track, 20, 2500)
  gaussian <- kernelUD(xy, h = "href", grid = grid)
  compact <- kernelUD(xy, h = "href", kern = "epa", grid = grid)
  list(
    href_m = gaussian@h$h,
    href_gaussian_m2 = areas(gaussian),
    href_epanechnikov_m = compact@h$h,
    href_epanechnikov_m2 = areas(compact),
    ks_plugin_m2 = ks::Hpi(coordinates(xy)),
    mcp_m2 = each(c(95, 100), function(level) mcp(xy, level, unout = "m2")$area)
  )
}

locoh <- function(track) max(LoCoH.k(points(track), k = 8, unout = "m2")$area)

overlap <- function() {
  animals <- SpatialPointsDataFrame(points(fixes), data.frame(id = factor(fixes$id)))
  densities <- kernelUD(animals, h = "href", grid = lattice(fixes, 25, 2500))
  each(c("HR", "PHR", "VI", "BA", "UDOI", "HD"), function(index) {
    table <- kerneloverlaphr(densities, index, percent = 95)
    each(rownames(table), function(a) as.list(table[a, ]))
  })
}

bridge <- function(track) {
  path <- as.ltraj(track[c("x", "y")], track$time, id = "a")
  sigma <- liker(path, rangesig1 = c(1, 10), sig2 = 20, le = 9001, plotit = FALSE)[[1]]$sig1
  density <- kernelbb(path, sigma, 20, grid = lattice(track, 30, 1000), nalpha = 50)
  list(sig1_m_per_sqrt_s = sigma, area_m2 = areas(density))
}

save <- function(results, name) {
  path <- file.path("tests", "peers", name)
  jsonlite::write_json(results, path, auto_unbox = TRUE, digits = I(9), pretty = TRUE)
}

save(lapply(tracks, classic), "kde_simulated.json")
save(
  list(
    versions = each(c("adehabitatHR", "ks"), function(name) format(packageVersion(name))),
    simulated_locoh_k8_100_m2 = lapply(tracks, locoh),
    simulated_overlap = overlap(),
    bridge = lapply(tracks[c("ou", "uneven")], bridge)
  ),
  "other_simulated.json"
)
