"""The claims, by paper (ru: Rubin et al., aj: Asr & Jones) and topic."""
