"""What every implementation that keeps vCons has in common, however it is reached."""
