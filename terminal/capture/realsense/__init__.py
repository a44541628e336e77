"""RealSense D400 cameras and their recordings.

The SDK can hang, crash and print, so it runs in a child process: `sdk` and `child` there, `live`
and `playback` here, with `messages` between them.
"""
