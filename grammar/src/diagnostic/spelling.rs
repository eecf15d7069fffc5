//! Finds the name that an author probably meant.

/// Names longer than this are not typed by hand, and cost too much to compare.
const MAX_LENGTH: usize = 128;

/// The candidate closest to `written`, if one is close enough. Ties go to the first in alphabetical order.
pub fn nearest<'c>(written: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    if written.is_empty() || written.len() > MAX_LENGTH {
        return None;
    }
    let allowed = (parts(written).next().unwrap_or(written).chars().count() / 3).clamp(1, 3);
    let folded = fold(written);
    let distance = |candidate: &str| {
        if candidate.len().abs_diff(written.len()) <= allowed * 2 {
            let distance = strsim::osa_distance(&folded, &fold(candidate));
            if distance <= allowed && distance < folded.chars().count() {
                return Some((distance, 0));
            }
        }
        // A name that lacks its prefix, or has the wrong one.
        let shared = parts(candidate).zip(parts(written)).take_while(|(a, b)| a == b).count();
        (shared > 0).then(|| (allowed + 1, parts(written).count() + parts(candidate).count() - 2 * shared))
    };
    let others = candidates.into_iter().filter(|candidate| *candidate != written);
    others.filter_map(|candidate| Some((distance(candidate)?, candidate))).min().map(|(_, candidate)| candidate)
}

/// Whether `written` is so close to `meant` that it can only be a slip.
pub fn is_near_miss(written: &str, meant: &str) -> bool {
    written.len() <= MAX_LENGTH && strsim::osa_distance(&fold(written), &fold(meant)) <= (meant.len() / 4).min(2)
}

/// From the last to the first.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit([':', '.'])
}

fn fold(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}
