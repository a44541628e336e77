"""The visit state machine and guided enrolment. No screen, no clock of its own."""
