"""The stages of Rubin et al. (2014): region, structure, transformation and metric."""
