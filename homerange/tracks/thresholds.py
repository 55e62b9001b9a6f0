"""Every threshold of the automatic decisions about a track, with its unit and its reason.

Times are seconds and lengths are metres. "SD" is the standard deviation of a range's fixes about
its centre. docs/moving-animals.md and docs/input.md give the rules that use these.
"""

MINUTE, HOUR, DAY = 60.0, 3600.0, 86_400.0
WEEK = 7 * DAY

# Sampling

FEWEST_FIXES = 5
"""In a stop, a visit or a range. Fewer can fall close together by chance on any path."""
MISSED_FIXES = 10
"""A gap is a break in tracking if it lasts over a week and over this many usual steps."""
SAMPLE = 256
"""Evenly spaced moments that stand for a stretch of track. They give a share of time to 3%."""
SEARCHED_FIXES = 4096
"""A longer track is thinned to this for the search for stays: a fix a day for eleven years."""

# Location error and stillness

GPS_ERROR = 10.0
"""Metres per axis, for a GPS fix in the open. This is the only location error that is assumed."""
POOR_GPS_ERROR = 3 * GPS_ERROR
"""Under trees or indoors. It stands for an unstated error, and only ever keeps fixes in use."""
ERRORS = 3.5
"""Location errors that explain a distance. They hold 99.8% of a normal error."""
BULK = 0.75
"""The share of some fixes that gives their size. The rest may be wild fixes or forays."""
NOISE_GROWTH = 1.15
"""How much further apart a still tag's fixes may be after days than after an hour."""
GROWTH_MARGIN = 3.0
"""Over the root of the number of fixes, this is added to `NOISE_GROWTH` to allow for chance."""
STILLER = 15
"""A tag that is off its animal scatters this many times less than the animal moved in 36 hours.

Dead raccoons give over 20. A deer that keeps to a winter yard gives about 9.
"""
MOVING_TIME = 1.5 * DAY
"""The 36 hours of `STILLER`. After a whole number of days, an animal may be back in its bed."""

# Outliers, and tags that people carry

LONGEST_RUN = 3
"""Fixes in a row that can be outliers. More are a visit to the place."""
BEYOND = 3
"""How many times the animal's own longest move, or longest gap, is plainly not its own."""
RARE = 0.025
"""The share of fixes that can be outliers. Leaps that are commoner are the animal's habit."""
NEARBY_FIXES = 50
"""An outlier is compared with at least this many fixes, and half a week, on either side."""
WALKING, DRIVING, FASTEST = 2.0, 10.0, 50.0
"""Metres a second in a straight line: above a walk, a car on the road, and beyond any animal."""
MOST_STOPS = 5
"""On the way from an office to the animal, such as a workshop, a home and a trap site."""
FETCHING = 3 * HOUR
"""The time that it takes to carry a dropped tag on foot to a car."""

# Stays

CROSSINGS = 10
"""Of a range, in one visit. A random walk makes about 5 crossings of the ground that it covers."""
CROSSINGS_PER_MOVE = 15
"""Of two neighbouring ranges, for each move between them. Commuters and chance halts make fewer."""
SHORTEST_RANGE = 2 * DAY
"""However short the track, a briefer visit is part of the daily round."""
LONGEST_STOPOVER = 2 * WEEK
"""However long the track, a visit that lasts longer can be a range."""
MONTH = 30 * DAY
"""A halt that lasts so long is a range, even if the animal crosses it only a few times."""
THINNEST = 0.02
"""The share of a patch's variance that is added across it, so that a line has some width."""
EDGE = 3.5
"""SDs. The edge of a range, which holds 99.8% of a normal distribution."""
APART = 4.0
"""Pooled SDs between two ranges. Any nearer, and their 86% ellipses overlap."""
AWAY = 10.0
"""SDs. An animal so far off has left its range, and has not merely drifted."""
FAR = 30.0
"""SDs. A day spent so far off is a journey. A track whose own SD is so wide is a migrant's."""
BEYOND_FORAYS = 50.0
"""SDs. Residents' forays reach about 30, so a return journey beyond this alone splits a track."""
MINOR = 0.05
"""The share of the time that a 95% isopleth leaves out, and so can do without."""
MAIN = 0.1
"""The share of the time that makes a range a season's home, and that a nomad spends outside one."""
SEASONS = 3
"""Neighbouring ranges that can be seasons' homes. More are the camps of a nomad's one range."""
SETTLED, SETTLED_IF_FAR = 0.5, 0.2
"""The share of the time that ranges must hold. A migrant may spend most of its year on the way."""
LEGS, DETOUR = 16, 2.0
"""Travel gets somewhere if, drawn as that many legs, it is at most so many times the direct way."""
CLOSE = 1.2
"""A decision is a close call if its evidence is within this factor of what is needed."""

# Trips from a central place

AT_CENTRE = 0.25
"""The share of the time at a centre, and away from it. Busy parents spend a third at the nest."""
MORE_TIME, ISOLATED = 1.5, 5.0
"""To hold so many times a centre's time, a circle must be so many times as wide. For a normal
range the width is at most about 3 times."""
HABIT = 3
"""Trips that show a habit. With fewer, a resident's foray would look the same."""
TRIP_DETOUR = 2.5
"""As `DETOUR`, for a trip out and back. A forager searches as it goes, unlike a migrant."""
LONGEST_TRIP = 2 * MONTH
"""An albatross's trips are shorter. A longer absence is a migration."""
