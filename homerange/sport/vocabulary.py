"""What analysts and providers call their columns. Each list has its best name first."""

from homerange.reading.columns.names import Vocabulary
from homerange.reading.columns.vocabulary import EASTINGS, LATITUDES, LONGITUDES, NORTHINGS, words

_AXIS_FORMS = words("""
    * start* *start location* *location pos* *pos position* *position coordinates* *coordinate
    *coord coord* origin* *origin pos_orig* from* loc* *loc *m *1 player* *_in_m *cord
    *legacy
""")
_NUMBERS = words("player_id athlete_id nfl_id person_id")
ROLES = {
    "player": (
        *words("player_name player athlete_name athlete display_name full_name from"),
        *words("spieler joueur jugador giocatore name"),
        *_NUMBERS,
        *words("jersey_number jersey_no jersey shirt_number shirt number id"),
    ),
    "number": _NUMBERS,
    "team": words("""
        team_name team club squad_name squad team_id mannschaft equipe equipo group_name group_id
        event_owner_team_id
    """),
    "period": words("period period_id half match_period quarter halbzeit period_display_name"),
    "match": words("match_id match game_id game fixture"),
    "event": words("""
        type_name event_name event_type type event action action_type type_primary type_desc_key
        type_display_name
    """),
    "detail": words("""
        subtype sub_event_name subtype_name sub_type_name pass_type set_piece_type detail
        situation set_piece pass_type_name shot_type shot_type_name
    """),
    "end_y": words("end_y y_end pass_end_y to_y y2"),
    "qualifiers": words("qualifiers"),
    "touch": words("is_touch"),
    "ball_state": words("ball_state ball_status ball_in_play in_play"),
    "play": words("play_id"),
    "period_type": words("period_type"),
    "speed": words(
        "speed velocity speed_in_m_s speed_m_s speed_mps speed_km_h speed_kph speed_mph"
    ),
    "nfl_speed": words("s"),
    "role": words("position_name role position player_position"),
    "shirt": words("jersey_number jersey_no jersey shirt_number shirt"),
    "played": words("minutes_played mins_played"),
    "position": words("position position_name player_position role"),
    "owner": words("""
        ball_owning_team ball_owning_team_id possession_team possession_team_name
        possession_team_id team_in_possession in_possession is_in_possession player_side possession
    """),
    "outcome": words("""
        shot_outcome_name shot_outcome shot_result shot_made_flag shot_made is_goal made scored
        goal outcome_name outcome result_name result
    """),
    "direction": words("""
        attacking_direction attack_direction direction_of_play playing_direction play_direction
        attacking direction
    """),
    "time": words("""
        time timestamp seconds time_s time_seconds start_time event_sec match_time match_clock
        game_time elapsed elapsed_time t time_ms timestamp_ms date_time gps_time utc game_clock
        clock ts_in_ms
    """),
    "minute": words("minute min minutes"),
    "second": words("second sec"),
    "frame": words("frame frame_id frame_number frame_idx frame_count"),
    "geometry": words("location geometry"),
}
LABELS = words(
    "team period match detail number role position touch ball_state shirt played outcome"
)
PERIODS = words("""
    firsthalf 1h secondhalf 2h firstperiodofextratime e1 secondperiodofextratime e2
""")
"""Periods that are named in words, in the order of play."""
LEFTWARD = {
    **dict.fromkeys(words("right r ltr lr l2r lefttoright"), False),
    **dict.fromkeys(words("left l rtl rl r2l righttoleft"), True),
}


def _vocabulary(x: tuple[str, ...], y: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(
        ROLES | {"x": x, "y": y}, numeric=words("x y minute second frame speed"), temporal=("time",)
    )


_X, _Y = (tuple(form.replace("*", axis) for form in _AXIS_FORMS) for axis in "xy")
ON_PITCH = _vocabulary(_X + LONGITUDES, _Y + LATITUDES)
ON_MAP = _vocabulary(LONGITUDES + EASTINGS, LATITUDES + NORTHINGS)
