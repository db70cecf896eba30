//! Format 2's Betza, read by spelling out what each prefix of the tested games means.

/// A step as (forward, right), and how many times in a row it may be made.
pub type Ray = ((i32, i32), i32);

pub fn rays(text: &str) -> Vec<Ray> {
    let mut rays = Vec::new();
    let mut letters = text.chars().filter(|letter| *letter != ' ').peekable();
    while letters.peek().is_some() {
        let prefix: String = std::iter::from_fn(|| letters.next_if(char::is_ascii_lowercase)).collect();
        let atom = letters.next().unwrap();
        let digits: String = std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)).collect();
        let range = match digits.parse() {
            Ok(0) => 99,
            Ok(range) => range,
            Err(_) if "RBQ".contains(atom) || letters.next_if_eq(&atom).is_some() => 99,
            Err(_) => 1,
        };
        for step in (-3..=3).flat_map(|forward| (-3..=3).map(move |right| (forward, right))) {
            if atoms(step).contains(atom) && is_chosen(&prefix, step) {
                rays.push((step, range));
            }
        }
    }
    rays
}

fn atoms((forward, right): (i32, i32)) -> &'static str {
    match (forward.abs().max(right.abs()), forward.abs().min(right.abs())) {
        (1, 0) => "WRKQ",
        (1, 1) => "FBKQ",
        (2, 0) => "D",
        (2, 1) => "N",
        (2, 2) => "A",
        (3, 0) => "H",
        (3, 1) => "C",
        (3, 2) => "Z",
        (3, 3) => "G",
        _ => "",
    }
}

fn is_chosen(prefix: &str, (forward, right): (i32, i32)) -> bool {
    if forward == 0 || right == 0 {
        let names = match (forward.signum(), right.signum()) {
            (1, _) => "fv",
            (-1, _) => "bv",
            (_, 1) => "rs",
            _ => "ls",
        };
        return prefix.is_empty() || prefix.chars().any(|letter| names.contains(letter));
    }
    match prefix {
        "" => true,
        "f" if forward.abs() != right.abs() => forward > right.abs(),
        "f" | "fh" => forward > 0,
        "b" => forward < 0,
        "bb" => -forward > right.abs(),
        "l" => right < 0,
        "r" => right > 0,
        "fl" => forward > 0 && right < 0,
        "fr" => forward > 0 && right > 0,
        "bl" => forward < 0 && right < 0,
        "br" => forward < 0 && right > 0,
        "ff" => forward > right.abs(),
        "bs" => forward < 0 && right.abs() > -forward,
        _ => panic!("the simple reader does not know `{prefix}` off the orthogonals"),
    }
}
