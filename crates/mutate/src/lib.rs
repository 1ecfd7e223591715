//! Rewrites scripts so that each of their mutants can be switched on at run time.
