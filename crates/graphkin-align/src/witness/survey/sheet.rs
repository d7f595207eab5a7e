//! Finds and measures the candidates of one source.

use graphkin_linalg::{LANES, RowSums, TopK, Wide, prefetch, scramble, vectorized};

use super::{Survey, Target};
use crate::witness::evidence::{CLUES, Facts, KINDS, Seen, Weights, for_each_clue, testimony};
use crate::witness::setting::Setting;
use crate::witness::side::Profile;

/// A source with fewer candidates than this takes some neighbours of a hub.
const TOO_FEW: usize = 8;

/// Working space, and the result for the last source.
pub(super) struct Sheet {
    /// In ascending order.
    pub candidates: Vec<u32>,
    /// The facts of sixteen candidates each.
    pub facts: Vec<Facts>,
    source: Profile,
    seen: Seen,
    left: RowSums<KINDS>,
    product: RowSums<KINDS>,
    best: TopK<f32>,
    scratch: Vec<f32>,
}

impl Sheet {
    pub fn new(survey: &Survey<'_>) -> Self {
        let [left, product] = [(); 2].map(|()| RowSums::new(survey.targets.len()));
        let (source, best) = (Profile::default(), TopK::new(survey.setting.width));
        Self {
            candidates: Vec::new(),
            facts: Vec::new(),
            source,
            seen: [0.0; 2],
            left,
            product,
            best,
            scratch: Vec::new(),
        }
    }

    /// The clues of every candidate.
    pub fn clues(&self) -> Vec<Weights> {
        let mut options = vec![[0.0; CLUES]; self.candidates.len()];
        vectorized(
            #[inline(always)]
            || {
                for (facts, options) in self.facts.iter().zip(options.chunks_mut(LANES)) {
                    let mut clue = 0;
                    for_each_clue(
                        &self.source,
                        self.seen,
                        facts,
                        #[inline(always)]
                        |values, _| {
                            options.iter_mut().zip(values.0).for_each(|(option, value)| option[clue] = value);
                            clue += 1;
                        },
                    );
                }
            },
        );
        options
    }

    /// The weighted sum of the clues of some `facts`.
    #[inline(always)]
    pub fn logits(&self, facts: &Facts, weights: &Weights) -> Wide {
        let (mut logits, mut clue) = (Wide::default(), 0);
        for_each_clue(
            &self.source,
            self.seen,
            facts,
            #[inline(always)]
            |values, _| {
                logits = logits + values * weights[clue];
                clue += 1;
            },
        );
        logits
    }

    pub fn fill(&mut self, survey: &Survey<'_>, source: u32) {
        let Setting { sides, shifts, .. } = survey.setting;
        let own = sides[0].profiles[source as usize];
        self.source = Profile { size: own.size - shifts[0], company: own.company - shifts[1], ..own };
        vectorized(
            #[inline(always)]
            || self.count_witnesses(survey, source as usize),
        );
        self.pick_candidates(survey, source);
        vectorized(
            #[inline(always)]
            || self.measure(survey, source),
        );
        self.compare_edges(survey, source);
    }

    #[inline(always)]
    fn count_witnesses(&mut self, survey: &Survey<'_>, source: usize) {
        let [ours, theirs] = &survey.setting.sides;
        self.left.clear();
        self.seen = [0.0; 2];
        survey.run.beliefs.prefetch_rows(ours.edges.row_indices(source));
        for (&neighbour, &tie) in
            ours.edges.row_indices(source).iter().zip(&ours.ties[ours.edges.span(source)])
        {
            let weight = ours.profiles[neighbour as usize].weight;
            for (partner, belief) in survey.run.beliefs.entries(neighbour as usize) {
                let both = weight * theirs.profiles[partner as usize].weight;
                self.left.add(partner, testimony(belief, both, survey.step.factors(tie)));
                self.seen = [self.seen[0] + belief, self.seen[1] + belief * weight * weight];
            }
        }
        survey.step.spread(&mut self.left, &mut self.product);
    }

    fn pick_candidates(&mut self, Survey { setting, run, step, promise, .. }: &Survey<'_>, source: u32) {
        let Self { candidates, left, product, best, .. } = self;
        candidates.clear();
        if product.entries().len() <= setting.width {
            candidates.extend(product.entries().map(|entry| entry.0));
        } else {
            product
                .entries()
                .for_each(|(target, sums)| best.offer(target, sums[0] * promise[target as usize]));
            candidates.extend(best.drain_unsorted().map(|entry| entry.0));
        }
        if candidates.len() < TOO_FEW {
            for around in left.entries().take(TOO_FEW).map(|(hub, _)| step.columns_of(hub)) {
                let start = scramble(source.into()) as usize % around.len().saturating_sub(TOO_FEW).max(1);
                candidates.extend(around[start..].iter().take(TOO_FEW));
            }
        }
        let listed = [Some(&run.beliefs), Some(&setting.lookalikes), setting.prior.as_ref()];
        candidates.extend(listed.into_iter().flatten().flat_map(|pairs| pairs.row_indices(source as usize)));
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&target| promise[target as usize] > 0.0 && !run.known.is_rejected(source, target));
    }

    #[inline(always)]
    fn measure(&mut self, survey: &Survey<'_>, source: u32) {
        let (Self { candidates, facts, left, product, scratch, .. }, row) = (self, source as usize);
        prefetch(candidates.iter().map(|&target| survey.targets[target as usize].price.to_bits()));
        survey.step.prefetch_columns(candidates);
        facts.clear();
        facts.resize(
            candidates.len().div_ceil(LANES),
            Facts { reach: 1.0.into(), price: 1.0.into(), ..Facts::default() },
        );
        for (targets, group) in candidates.chunks(LANES).zip(&mut *facts) {
            for (lane, &target) in targets.iter().enumerate() {
                let (witnesses, Target { profile, seen, price }) =
                    (survey.step.read(left, product, target), survey.targets[target as usize]);
                (0..KINDS).for_each(|kind| group.witnesses[kind].0[lane] = witnesses[kind]);
                (group.seen[0].0[lane], group.seen[1].0[lane], group.price.0[lane]) =
                    (seen[0], seen[1], price);
                (group.size.0[lane], group.company.0[lane], group.reach.0[lane]) =
                    (profile.size, profile.company, profile.reach);
            }
        }
        if let Some(likeness) = &survey.setting.likeness {
            likeness.compare(source, candidates, scratch, |place, cosine, gap| {
                let [cosines, gaps] = &mut facts[place / LANES].likeness;
                (cosines.0[place % LANES], gaps.0[place % LANES]) = (cosine, gap);
            });
        }
        if let Some(prior) = &survey.setting.prior {
            let best = prior.row_values(row).iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            for (place, score) in prior
                .entries(row)
                .filter_map(|(target, score)| Some((candidates.binary_search(&target).ok()?, score)))
            {
                let [shares, levels] = &mut facts[place / LANES].prior;
                (shares.0[place % LANES], levels.0[place % LANES]) = (score / best, (100.0 * score).ln_1p());
            }
        }
    }

    fn compare_edges(&mut self, survey: &Survey<'_>, source: u32) {
        let (Some(traits), [ours, theirs]) = (&survey.setting.edge_traits, &survey.setting.sides) else {
            return;
        };
        let Self { candidates, facts, .. } = self;
        for (our_edge, &neighbour) in ours.edges.span(source as usize).zip(ours.neighbours(source)) {
            for (partner, belief) in survey.run.beliefs.entries(neighbour as usize) {
                let mut compare = |place: usize| {
                    let Some(their_edge) = theirs.edges.position(candidates[place] as usize, partner) else {
                        return;
                    };
                    let sums =
                        facts[place / LANES].edges.iter_mut().zip(traits.agreement(our_edge, their_edge));
                    sums.for_each(|(sums, agreement)| sums.0[place % LANES] += belief * agreement);
                };
                match theirs.neighbours(partner) {
                    few if few.len() < candidates.len() => few
                        .iter()
                        .filter_map(|next| candidates.binary_search(next).ok())
                        .for_each(&mut compare),
                    _ => (0..candidates.len()).for_each(compare),
                }
            }
        }
    }
}
