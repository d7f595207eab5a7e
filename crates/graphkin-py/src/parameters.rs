//! Keyword arguments, applied to each method's setters.

use graphkin::align::methods::ALIGNERS;
use graphkin::embed::CineOutput;
use graphkin::embed::methods::{DYNAMIC_EMBEDDERS, EMBEDDERS};
use graphkin::io::EdgeOptions;
use graphkin::linalg::unknown_name;
use graphkin::{
    Aligner, Bright, Cine, Diffusion, Direction, DynamicEmbedder, DynamicTriad, Final, Rnne, Witness,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::bridge::{ParameterError, Result};

pub type Keywords<'py> = Bound<'py, PyDict>;

/// Runs, for each keyword, the statement under its name with `value` as the type that it needs.
macro_rules! each_keyword {
    ($keywords:expr, $value:ident; $($name:ident => $apply:expr),*) => {
        for (key, given) in $keywords.iter() {
            let key = key.to_string();
            let unfit = |_| ParameterError::new_err(format!("{key} cannot be {given:?}"));
            match &*key {
                $(stringify!($name) => {
                    let $value = given.extract().map_err(|error| unfit(PyErr::from(error)))?;
                    $apply
                })*
                _ => return Err(unknown_name("a keyword", &key, &[$(stringify!($name)),*]).into()),
            }
        }
    };
}

macro_rules! configured {
    ($method:expr, $keywords:expr; $($name:ident),*) => {{
        let mut method = $method;
        each_keyword!($keywords, value; $($name => method = method.$name(value)),*);
        method
    }};
}

pub fn aligner(name: &str, keywords: &Keywords<'_>) -> Result<Box<dyn Aligner>> {
    Ok(match name {
        "witness" => {
            Box::new(configured!(Witness::default(), keywords; candidates, tolerance, max_iterations, seed))
        }
        "final" => Box::new(configured!(Final::default(), keywords; alpha, tolerance, max_iterations, seed)),
        "bright" => Box::new(
            configured!(Bright::default(), keywords; dim, restart, steps, margin, negatives, epochs, learning_rate, seed),
        ),
        _ => return Err(unknown_name("method", name, ALIGNERS).into()),
    })
}

pub fn diffusion(keywords: &Keywords<'_>) -> Result<Diffusion> {
    Ok(configured!(Diffusion::default(), keywords; dim, steps, decay, own_weight, seed))
}

pub fn cine(name: &str, plain: bool, keywords: &Keywords<'_>) -> Result<Cine> {
    let cine = match name {
        "cine" => Cine::default(),
        "tadw" => Cine::tadw(),
        _ => return Err(unknown_name("method", name, EMBEDDERS).into()),
    };
    let cine = if plain { cine.output(CineOutput::Plain) } else { cine };
    Ok(
        configured!(cine, keywords; dim, communities, alpha, beta, lambda1, lambda2, tolerance, max_iterations, seed),
    )
}

pub fn dynamic_embedder(name: &str, keywords: &Keywords<'_>) -> Result<Box<dyn DynamicEmbedder>> {
    Ok(match name {
        "triad" => Box::new(
            configured!(DynamicTriad::default(), keywords; dim, epochs, margin, triad_weight, smoothness, learning_rate, seed),
        ),
        "rnne" => Box::new(
            configured!(Rnne::default(), keywords; dim, window, hops, epochs, alpha, beta, gamma, recurrent, changed_share, learning_rate, seed),
        ),
        _ => return Err(unknown_name("method", name, DYNAMIC_EMBEDDERS).into()),
    })
}

pub fn direction(directed: bool) -> Direction {
    if directed { Direction::Directed } else { Direction::Undirected }
}

pub fn edge_options(keywords: &Keywords<'_>) -> Result<EdgeOptions> {
    let mut options = EdgeOptions::default();
    each_keyword!(keywords, value;
        format => options.format = Some(String::as_str(&value).parse()?), directed => options.direction = Some(direction(value)),
        source => options.source = value, target => options.target = value, weight => options.weight = value,
        time => options.time = value, unweighted => options.unweighted = value, header => options.header = value
    );
    Ok(options)
}
