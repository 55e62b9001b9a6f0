"""What is particular to animals: their planes, their boundaries and their study."""
