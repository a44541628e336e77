"""The two published methods: Li and Da 2010, and Wang, Feng and Yang 2015."""
