//! The passes about how a kernel runs: its arithmetic, what it tells the host, how its threads meet, and what it is
//! given.

pub mod barriers;
pub mod common_stores;
mod crossings;
mod exchanges;
mod flags;
mod handovers;
pub mod interface;
mod lockstep;
mod meetings;
pub mod messages;
pub mod offsets;
pub mod restricts;
mod resumable;
mod seams;
pub mod shifts;
mod spins;
mod steady;
mod tails;
mod uniformity;

pub use meetings::is_barrier;
