"""What vendors and people call their columns, and the values that they write in them.

Each list runs from the best name to the worst. Case, punctuation and units don't count.
"""

from homerange.reading.columns.names import Vocabulary
from homerange.reading.parse.zones import AMBIGUOUS, HOURS


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _forms(patterns: str, stems: str) -> tuple[str, ...]:
    return tuple(pattern.replace("*", stem) for pattern in words(patterns) for stem in words(stems))


# GPS comes before Argos, and Argos's first solution stands alone: its mirror is never read.
_DEGREE_FORMS = """
    location* gps* *gps * *dd dd* *deg *degrees *decimal decimal* *dec dec* *decdeg *decimaldegrees
    *wgs84 wgs84* *wgs *84 fix* position* pos* *x *y x* y* *e *w *n *s *ew *ns mostlikely* mu*
    argos* *1 argos*1
"""
# Cut to ten letters, Movebank's two names clash, and the second gets a number.
LONGITUDES = _forms(
    _DEGREE_FORMS, "longitude long lon lng longitud longitudine laengengrad langengrad"
) + words("location_l")
LATITUDES = _forms(_DEGREE_FORMS, "latitude lat latitud latitudine breitengrad") + words(
    "location_1"
)
_GRID_FORMS = """
    * utm* *utm gpsutm* *m *coord coord* *coordinate coords* point* pos* *pos position* location*
    *proj *loc loc* gps* *1
"""
EASTINGS = _forms(_GRID_FORMS, "easting eastings east x") + words("utm_e rechtswert coords.x1")
NORTHINGS = _forms(_GRID_FORMS, "northing northings north y") + words("utm_n hochwert coords.x2")

_ZONE_FORMS = "utc* *utc gmt* *gmt * local* *local lmt* *lmt studylocal*"
_CLOCKS = "time gps_time fix_time acq_time event_time time_of_day hms heure hora uhrzeit zeit tijd"
_DATES = """
    timestamp gps_fix_time acquisition_time date_time date_and_time time_stamp gps_date_time
    fix_date_time gps_timestamp rec_date_time location_date loc_date event_date date gps_date
    fix_date acq_date datum fecha data date_heure fecha_hora zeitstempel
"""
_NAMED_ZONES = " ".join(f"*_{zone}" for zone in (*HOURS, *AMBIGUOUS))
TIME_ROLES = {
    "time": _forms(_ZONE_FORMS, f"{_DATES} {_CLOCKS}")
    + words("utc gmt unix_time epoch recorded_at when dt ts t begin")
    + _forms(_NAMED_ZONES, "timestamp date_time date time"),
    "clock": _forms(_ZONE_FORMS, _CLOCKS) + _forms(_NAMED_ZONES, "time"),
    "year": words("year yr yyyy"),
    "month": words("month mon"),
    "day": words("day"),
    "day_of_year": words("julian_day julian day_of_year doy yday jday"),
    "hour": words("hour hr hh"),
    "minute": words("minute min"),
    "second": words("second sec"),
}
# Words in a name are hints only: they settle what the values leave open.
TIME_WORDS = words(
    "*time* *date* *stamp* epoch unix* posix* utc gmt *zeit* *datum fecha* hora heure"
)
NOT_FIX_WORDS = words("""
    upload* download* receiv* recv* transmi* sent send* server scts msg message creat* modif* updat*
    insert* import* export* process* sync* captur* birth* born dob death deploy* releas* sunrise
    sunset duration ttf ttff
""")

# A ring or an ear tag stays on for life, but some animals have none, and a sighting has one row.
MARKINGS = _forms("* *_id *_no *_nr *_number *_code metal_*", "ring band ear_tag") + words(
    "organism_id organism_name"
)
# An animal outlasts its tags, so it comes first. In Movebank's shapefiles `individual` is the
# species, so it follows the names that the animal has there.
ANIMALS = (
    *words("""
        individual_local_identifier ind_ident individu_1 animal_local_identifier animal_id
        animal_name animal animal_no animal_number individual_id individual_name individual ind_id
        indiv_id indiv ind speno bird_id bird fish_id fish subject_id subject individu individuo
        tier tier_id deploy_id id name
    """),
    *MARKINGS,
    *words("track_id trajectory_id traj_id deployment_id"),
)
TAGS = words("""
    tag_local_identifier tag_ident tag_local tag_id tag tag_no tag_number tag_serial_number
    collar_id id_collar collar collar_no collar_serial_number device_name device_id device
    device_info_serial transmitter transmitter_id full_id ptt ptt_id platform_id_no platform_id
    platform_no platform
    logger_id logger serial_number serial ctn
""")
# These often number the rows instead.
VAGUE_IDS = words("id name number")
# As `spellings` leaves them, so that a dash or a question mark is the empty one.
PLACEHOLDERS = ("", *words("na nan nd null none unknown unk unassigned undefined notset noname"))
ID_WORDS = words("id ident* name animal* indiv* *ring band *tag collar* group herd pack troop")
NOT_ID_WORDS = words("""
    sex gender species taxon* age stage weight mass trip* burst* segment* session* bout* season*
    year month week day night daynight hour minute period* phase state status behav* activ* sat*
    *sats fix* temp* volt* batt* sensor type class quality habitat* cover site* place* local*
    location* area* region* county country colony zone* plot* transect* station* receiver* grid*
    observer* source comment* note* remark* elev* alt* depth
""")
SWITCHES = words("m f u male female unknown true false yes no y n")

ROLES = TIME_ROLES | {
    "x": LONGITUDES + EASTINGS,
    "y": LATITUDES + NORTHINGS,
    "geometry": words("geometry wkt geom the_geom wkt_geom"),
    "east_west": words("e/w lon_hemisphere lon_dir"),
    "north_south": words("n/s lat_hemisphere lat_dir"),
    "utm_zone": words("utm_zone gps_utm_zone"),
    "id": ANIMALS + TAGS + words("kml_folder"),
    "animal": ANIMALS + words("id_file"),
    "study": words("study_name study_id"),
    "zone": _forms("* study_*", "time_zone tz")
    + words("tzone utc_offset gmt_offset tz_offset zeitzone fuseau_horaire zona_horaria zone"),
    "predeployment": words("predeployment_data"),
    "presence": words("occurrence_status"),
    "deviation": words("location_error"),
    "major": _forms("error* argos* *", "semi_major_axis semi_major smaj"),
    "minor": _forms("error* argos* *", "semi_minor_axis semi_minor smin"),
    "radius": words("""
        error_radius argos_error_radius location_error_numerical gps_horizontal_error
        eobs_horizontal_accuracy_estimate horizontal_accuracy horizontal_error h_accuracy h_acc
        ehpe hpe_m position_error
    """),
    "argos_class": words("argos_lc lc location_class loc_class location_quality loc_quality"),
    "any_class": words("quality class"),
    "dop": words("hdop gps_hdop gps_horizontal_dilution dop gps_dop pdop gps_pdop"),
    "visible": words("visible valid"),
    "outlier": words("""
        manually_marked_outlier algorithm_marked_outlier import_marked_outlier outlier is_outlier
        manually_m algorithm import_mar excluded
    """),
    "vouched": words("manually_marked_valid"),
    "fix_status": words("fix_status fix_type gps_fix_type gps_fix_attempt gps_status fix nav"),
    "eobs_status": words("eobs_status"),
}
TRACKING = Vocabulary(
    ROLES, numeric=words("x y deviation major minor radius dop"), temporal=words("time clock")
)
# Columns that show what kind of table it is.
IGOTU = words("msvs_qcn weight_criteria")
"""The columns of an i-gotU logger's raw file, whose EHPE is in centimetres."""
MOVEBANK = words("""
    location_long location_l individual_local_identifier tag_local_identifier deploy_on_timestamp
    deploy_on_date
""")
SIGHTINGS = words("basis_of_record occurrence_id observer recorded_by count nest nest_id")

STARTS = _forms("* *timestamp *datetime *date *time", "start deploy_on deployed from begin")
ENDS = _forms("* *timestamp *datetime *date *time", "end deploy_off retrieved to stop")
DEPLOYMENTS = Vocabulary(
    {
        "id": ANIMALS + TAGS,
        "start": STARTS + words("deployment_start capture_date release_date"),
        "end": ENDS + words("deployment_end retrieval_date"),
    },
    needs=(),
    numeric=(),
    temporal=(),
)

_YES = words("true t yes y 1 wahr vrai verdadero")
# For each role, the values that condemn a row, and the reason that it then gets.
MARKS = (
    ("visible", words("false f no n 0 falsch faux falso"), "marked_bad"),
    ("outlier", _YES, "marked_bad"),
    ("presence", words("absent"), "marked_bad"),
    ("predeployment", _YES, "not_deployed"),
    ("argos_class", words("z"), "argos_z"),
    (
        "fix_status",
        words("nofix failed fail failure invalid invalidfix timeout gpstimeout nosats none"),
        "failed_fix",
    ),
    ("eobs_status", words("b c d"), "failed_fix"),
)
VOUCHED = _YES

# Metres within which 68% of fixes fell on seals at sea (Costa et al. 2010, PLoS ONE 5: e8677).
ARGOS_RADII = {"3": 490, "2": 1010, "1": 1200, "0": 4180, "a": 6190, "b": 10_280, "z": 10_280}
