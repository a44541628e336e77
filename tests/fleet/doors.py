"""A terminal of a site, without a camera."""

from dataclasses import replace
from pathlib import Path

from terminal.fleet import once
from terminal.fleet.outbox import Outbox
from terminal.fleet.replica import Replica
from terminal.fleet.sealing import SiteKey
from terminal.gallery.gallery import Gallery
from terminal.gallery.terms import read_terms
from tests.gallery.sample import CONSENT, derived, names, surface


class Door:
    def __init__(self, path, site):
        self.path, self.site = Path(path), site
        self.gallery = Gallery.open(path, create=True)
        self.people = self.gallery.people

    def sync(self, **changes):
        return once.sync(self.gallery, replace(self.site, **changes))

    def enrol(self, name, seed):
        return self.gallery.enrol(name, surface(seed), CONSENT, derived(seed))[0].key

    def set(self, key, **terms):
        read_terms(**terms).apply(self.gallery, key)

    def names(self):
        return names(self.gallery)

    def waiting(self):
        return len(Outbox(self.gallery.store))

    def contents(self):
        """All that should be the same at every door, both as users see it and as it is sent."""
        gallery = self.gallery
        with gallery.store.snapshot():
            return {
                person.key: (
                    replace(person, last_seen=None),
                    gallery.credentials.of(person.key),
                    Replica(gallery).parcel(person.key),
                )
                for person in self.people.search()
            }

    @property
    def bucket(self):
        return f"{self.site.bucket}_{SiteKey.read(self.site.key_file).fingerprint}"

    def entry(self, key):
        return SiteKey.read(self.site.key_file).name_of(key)


def settle(*doors):
    for door in (*doors, *doors[:-1]):
        door.sync()
    assert all(door.contents() == doors[0].contents() and not door.waiting() for door in doors)
