//! The pattern of a region, apart from its start and its element size.

/// Lane `r * width + c` lies `r * vstride + c * stride` elements after the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How many lanes there are: a positive multiple of `width`.
    pub lanes: u32,
    /// The distance between rows.
    pub vstride: i32,
    /// The lanes in a row.
    pub width: u32,
    /// The distance between neighbours in a row.
    pub stride: i32,
}

impl Shape {
    /// One row.
    pub fn line(lanes: u32, stride: i32) -> Self {
        Self { lanes, vstride: 0, width: lanes, stride: if lanes == 1 { 1 } else { stride } }
    }

    /// The canonical shape whose lanes lie as these do, relative to the first, if there is one.
    pub fn fit(positions: &[i32]) -> Option<Self> {
        let lanes = positions.len() as u32;
        let &[first, second, ..] = positions else {
            return (lanes == 1).then(|| Self::line(1, 1));
        };
        let stride = second - first;
        // A canonical shape changes its step exactly where its first row ends.
        let Some(last) = positions.windows(2).position(|pair| pair[1] - pair[0] != stride) else {
            return Some(Self::line(lanes, stride));
        };
        let width = last + 1;
        let vstride = positions[width] - first;
        let rows_repeat = positions.iter().zip(&positions[width..]).all(|(a, b)| b - a == vstride);
        let shape = Self { lanes, vstride, width: width as u32, stride };
        (rows_repeat && lanes.is_multiple_of(shape.width)).then_some(shape)
    }

    /// The one spelling of these positions: a single row wherever that is possible.
    #[inline]
    pub fn canonical(self) -> Self {
        if self.width == 1 {
            Self::line(self.lanes, self.vstride)
        } else if self.is_line()
            || i64::from(self.vstride) == i64::from(self.width) * i64::from(self.stride)
        {
            Self::line(self.lanes, self.stride)
        } else {
            self
        }
    }

    /// How many rows there are.
    #[inline]
    pub fn rows(self) -> u32 {
        if self.is_line() { 1 } else { self.lanes / self.width }
    }

    /// Whether there is one row.
    #[inline]
    pub fn is_line(self) -> bool {
        self.width == self.lanes
    }

    /// Whether each lane follows the one before without a gap.
    #[inline]
    pub fn is_contiguous(self) -> bool {
        self.canonical() == Self::line(self.lanes, 1)
    }

    /// Where one lane lies.
    #[inline]
    pub fn position(self, lane: u32) -> i32 {
        (lane / self.width) as i32 * self.vstride + (lane % self.width) as i32 * self.stride
    }

    /// Where each lane lies, in order.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = i32> {
        (0..self.rows() as i32).flat_map(move |row| {
            (0..self.width as i32).map(move |column| row * self.vstride + column * self.stride)
        })
    }

    /// The lowest and the highest position.
    #[inline]
    pub fn extent(self) -> (i64, i64) {
        let down = i64::from(self.rows() - 1) * i64::from(self.vstride);
        let across = i64::from(self.width - 1) * i64::from(self.stride);
        (down.min(0) + across.min(0), down.max(0) + across.max(0))
    }

    /// Whether two lanes have one position.
    pub fn overlaps(self) -> bool {
        let shape = self.canonical();
        let (vstride, stride) = (shape.vstride.unsigned_abs(), shape.stride.unsigned_abs());
        if shape.is_line() || stride == 0 {
            return stride == 0;
        }
        // The nearest lanes that meet are `stride / g` rows and `vstride / g` columns apart.
        let g = gcd(vstride, stride);
        stride / g < shape.rows() && vstride / g < shape.width
    }
}

fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
