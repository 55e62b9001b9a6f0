"""The works that a methods paragraph can cite, by the words that cite them."""

SOURCES = {
    "Abramson 1982": "Abramson, I. S. 1982. On bandwidth variation in kernel estimates: a square "
    "root law. Annals of Statistics 10:1217–1223. doi:10.1214/aos/1176345986",
    "Duong and Hazelton 2003": "Duong, T., and M. L. Hazelton. 2003. Plug-in bandwidth matrices "
    "for bivariate kernel density estimation. Journal of Nonparametric Statistics 15:17–30. "
    "doi:10.1080/10485250306039",
    "Fleming and Calabrese 2017": "Fleming, C. H., and J. M. Calabrese. 2017. A new kernel density "
    "estimator for accurate home-range and species-range area estimation. Methods in Ecology and "
    "Evolution 8:571–579. doi:10.1111/2041-210X.12673",
    "Fleming et al. 2015": "Fleming, C. H., W. F. Fagan, T. Mueller, K. A. Olson, P. Leimgruber, "
    "and J. M. Calabrese. 2015. Rigorous home range estimation with movement data: a new "
    "autocorrelated kernel density estimator. Ecology 96:1182–1188. doi:10.1890/14-2010.1",
    "Fleming et al. 2018": "Fleming, C. H., D. Sheldon, W. F. Fagan, P. Leimgruber, T. Mueller, "
    "D. Nandintsetseg, M. J. Noonan, K. A. Olson, E. Setyawan, A. Sianipar, and J. M. Calabrese. "
    "2018. Correcting for missing and irregular data in home-range estimation. Ecological "
    "Applications 28:1003–1010. doi:10.1002/eap.1704",
    "Fleming et al. 2019": "Fleming, C. H., M. J. Noonan, E. P. Medici, and J. M. Calabrese. 2019. "
    "Overcoming the challenge of small effective sample sizes in home-range estimation. Methods "
    "in Ecology and Evolution 10:1679–1689. doi:10.1111/2041-210X.13270",
    "Getz et al. 2007": "Getz, W. M., S. Fortmann-Roe, P. C. Cross, A. J. Lyons, S. J. Ryan, and "
    "C. C. Wilmers. 2007. LoCoH: nonparameteric kernel methods for constructing home ranges and "
    "utilization distributions. PLoS ONE 2:e207. doi:10.1371/journal.pone.0000207",
    "Horne et al. 2007": "Horne, J. S., E. O. Garton, S. M. Krone, and J. S. Lewis. 2007. "
    "Analyzing animal movements using Brownian bridges. Ecology 88:2354–2363. "
    "doi:10.1890/06-0957.1",
    "Kie 2013": "Kie, J. G. 2013. A rule-based ad hoc method for selecting a bandwidth in kernel "
    "home-range analyses. Animal Biotelemetry 1:13. doi:10.1186/2050-3385-1-13",
    "Kranstauber et al. 2012": "Kranstauber, B., R. Kays, S. D. LaPoint, M. Wikelski, and K. Safi. "
    "2012. A dynamic Brownian bridge movement model to estimate utilization distributions for "
    "heterogeneous animal movement. Journal of Animal Ecology 81:738–746. "
    "doi:10.1111/j.1365-2656.2012.01955.x",
    "Mohr 1947": "Mohr, C. O. 1947. Table of equivalent populations of North American small "
    "mammals. American Midland Naturalist 37:223–249. doi:10.2307/2421652",
    "Sain et al. 1994": "Sain, S. R., K. A. Baggerly, and D. W. Scott. 1994. Cross-validation of "
    "multivariate densities. Journal of the American Statistical Association 89:807–817.",
    "Worton 1989": "Worton, B. J. 1989. Kernel methods for estimating the utilization distribution "
    "in home-range studies. Ecology 70:164–168. doi:10.2307/1938423",
}
