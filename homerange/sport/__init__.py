"""What is particular to players: pitches, providers and the direction of play."""
