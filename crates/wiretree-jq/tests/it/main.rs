//! What filters do with messages. That they answer as jq does on plain values is tested against jq itself.

mod added;
mod editing;
mod embedded;
mod hostile;
mod loss;
mod reading;
mod sample;
mod well_known;
