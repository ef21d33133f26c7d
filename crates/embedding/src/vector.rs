//! Vectors, and their packing into a byte for each dimension.

/// How many sums run side by side, so that the compiler can use vector instructions.
const LANES: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub struct Vector(pub(crate) Vec<f32>);

impl Vector {
    pub fn zero(dimensions: usize) -> Self {
        Self(vec![0.0; dimensions])
    }

    pub fn add(&mut self, other: &Self, weight: f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += weight * value);
    }

    pub fn dot(&self, other: &Self) -> f32 {
        let ((left, left_rest), (right, right_rest)) = (self.0.as_chunks::<LANES>(), other.0.as_chunks::<LANES>());
        let mut sums = [0.0; LANES];
        for (left, right) in left.iter().zip(right) {
            (0..LANES).for_each(|lane| sums[lane] += left[lane] * right[lane]);
        }
        sums.iter().sum::<f32>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f32>()
    }

    pub fn length(&self) -> f32 {
        self.dot(self).sqrt()
    }

    /// One that has no direction becomes zero.
    pub fn with_length(mut self, length: f32) -> Self {
        let factor = length / self.length();
        self.0.iter_mut().for_each(|value| *value = if factor.is_finite() { *value * factor } else { 0.0 });
        self
    }

    pub fn unit(self) -> Self {
        self.with_length(1.0)
    }

    /// Gives a byte room for six standard deviations of a unit vector's values.
    fn scale(&self) -> f32 {
        20.0 * (self.0.len() as f32).sqrt()
    }

    fn levels(&self) -> impl Iterator<Item = i8> {
        let scale = self.scale();
        self.0.iter().map(move |value| (value * scale).round() as i8)
    }

    /// Appends a unit vector to others.
    pub fn pack(&self, packed: &mut Vec<u8>) {
        packed.extend(self.levels().map(i8::cast_unsigned));
    }

    /// The cosine of this unit vector with each of those that are packed.
    pub fn cosines(&self) -> impl Fn(&[u8]) -> Vec<f32> + Sync + use<> {
        let (own, scale): (Vec<i16>, _) = (self.levels().map(i16::from).collect(), self.scale());
        move |packed| packed_cosines(&own, scale, packed)
    }
}

fn packed_cosines(own: &[i16], scale: f32, packed: &[u8]) -> Vec<f32> {
    let product = |(&a, &b): (&i16, &u8)| i32::from(a).wrapping_mul(i32::from(b.cast_signed()));
    let dot = |other: &[u8]| own.iter().zip(other).map(product).fold(0, i32::wrapping_add);
    packed.chunks_exact(own.len().max(1)).map(|other| dot(other) as f32 / (scale * scale)).collect()
}
