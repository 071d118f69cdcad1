//! The colour palette, and the colour maps of images and heatmaps.

/// A colour of the Okabe–Ito palette, which is distinguishable with any common colour blindness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// `#222222`.
    Black,
    /// `#8c8c8c`.
    Grey,
    /// `#0072b2`.
    Blue,
    /// `#56b4e9`.
    SkyBlue,
    /// `#009e73`.
    Green,
    /// `#e69f00`.
    Orange,
    /// `#d55e00`.
    Vermilion,
    /// `#cc79a7`.
    Purple,
}

impl Colour {
    /// Returns blue if `value` is negative, and vermilion otherwise.
    pub(crate) fn from_sign(value: f64) -> Self {
        if value < 0.0 { Self::Blue } else { Self::Vermilion }
    }

    /// Returns the colour as `#rrggbb`.
    pub(crate) fn to_hex(self) -> String {
        self.to_tinted_hex(1.0)
    }

    /// Returns the colour blended with white, as `#rrggbb`. `intensity` is clamped to the range
    /// from 0 (white) to 1 (the pure colour).
    pub(crate) fn to_tinted_hex(self, intensity: f64) -> String {
        let intensity = intensity.clamp(0.0, 1.0);
        let [red, green, blue] = self
            .to_rgb()
            .map(|channel| (255.0 - intensity * f64::from(255 - channel)).round() as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    fn to_rgb(self) -> [u8; 3] {
        match self {
            Self::Black => [0x22; 3],
            Self::Grey => [0x8c; 3],
            Self::Blue => [0x00, 0x72, 0xb2],
            Self::SkyBlue => [0x56, 0xb4, 0xe9],
            Self::Green => [0x00, 0x9e, 0x73],
            Self::Orange => [0xe6, 0x9f, 0x00],
            Self::Vermilion => [0xd5, 0x5e, 0x00],
            Self::Purple => [0xcc, 0x79, 0xa7],
        }
    }
}

/// The colour map of an image. Values outside its range are clamped, and NaN is black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// A sequential map from 0 (black) to 1 (white).
    Grey,
    /// A diverging map from −1 (blue) through 0 (white) to 1 (vermilion).
    Signed,
}

impl Shading {
    /// Returns the colour of `value` as `#rrggbb`.
    pub(crate) fn map_to_hex(self, value: f64) -> String {
        match self {
            Self::Grey => format!("#{0:02x}{0:02x}{0:02x}", (255.0 * value).round() as u8),
            Self::Signed => Colour::from_sign(value).to_tinted_hex(value.abs()),
        }
    }
}
