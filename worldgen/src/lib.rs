//! Layered worlds from a seed and a recipe.
