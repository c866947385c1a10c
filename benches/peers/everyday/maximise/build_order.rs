//! Build orders. Mines yield one of three goods a minute, and goods pay for
//! more mines, or for a mint. A move waits until it can afford one, and builds
//! it. The score is the coins struck when the time is up.

use fastrand::Rng;

use super::Problem;
use crate::harness::Heat;

const MINUTES: u16 = 28;
const GOODS: usize = 3;
const MINT: usize = GOODS;

type Goods = [u16; GOODS];

struct Economy {
    /// Of each mine, and then of a mint.
    prices: [Goods; GOODS + 1],
    /// One building a minute cannot use the yield of more mines than this.
    most_mines: Goods,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Town {
    minutes_left: u16,
    mines: Goods,
    stock: Goods,
    /// All that its mints will have struck by the end.
    coins: u16,
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let economies: Vec<_> = (0..20).map(|_| Economy::random(&mut random)).collect();
    super::enter(heat, &economies);
}

impl Economy {
    fn random(random: &mut Rng) -> Self {
        let prices = [
            [random.u16(2..=4), 0, 0],
            [random.u16(2..=4), 0, 0],
            [random.u16(2..=4), random.u16(5..=20), 0],
            [random.u16(2..=4), 0, random.u16(5..=20)],
        ];
        let dearest = |good: usize| prices.iter().map(|price| price[good]).max().unwrap();
        let most_mines = std::array::from_fn(dearest);
        Self { prices, most_mines }
    }

    #[inline]
    fn build(&self, mut town: Town, building: usize) -> Option<Town> {
        if building != MINT && town.mines[building] >= self.most_mines[building] {
            return None;
        }
        let price = self.prices[building];
        let mut wait = 0;
        for good in (0..GOODS).filter(|&good| price[good] > town.stock[good]) {
            let missing = price[good] - town.stock[good];
            wait = wait.max((missing - 1).checked_div(town.mines[good])? + 1);
        }
        let minutes = wait + 1;
        town.minutes_left = town.minutes_left.checked_sub(minutes)?;
        town.stock =
            std::array::from_fn(|good| town.stock[good] + town.mines[good] * minutes - price[good]);
        match building {
            MINT => town.coins += town.minutes_left,
            mine => town.mines[mine] += 1,
        }
        Some(town)
    }
}

impl Problem for Economy {
    type State = Town;

    fn start(&self) -> Town {
        Town {
            minutes_left: MINUTES,
            mines: [1, 0, 0],
            stock: [0; GOODS],
            coins: 0,
        }
    }

    #[inline]
    fn successors(&self, town: Town) -> impl Iterator<Item = Town> {
        (0..=MINT)
            .rev()
            .filter_map(move |building| self.build(town, building))
    }

    #[inline]
    fn score(&self, town: &Town) -> u32 {
        town.coins.into()
    }

    /// As if a mint were built every minute.
    #[inline]
    fn upper_bound(&self, town: &Town) -> u32 {
        let minutes = u32::from(town.minutes_left);
        u32::from(town.coins) + minutes * minutes.saturating_sub(1) / 2
    }
}
