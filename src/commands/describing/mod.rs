//! Commands that describe variables, alone or in pairs.

pub mod correlate;
pub mod describe;
pub mod explore;
pub mod normality;
