"""The Python interface: functions, frames, and the way to a local or a remote gek."""
