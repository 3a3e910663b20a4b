//! Symmetries that a caller declares.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::limits;
use crate::model::Model;
use crate::symmetry::{Closure, Generated, Group, broken_item};
use crate::tuning::Tuning;

/// A group of symmetries of a [`Model`], for [`Solver::symmetries`](crate::Solver::symmetries) and
/// [`Solver::distinct`](crate::Solver::distinct). Cloning is cheap.
///
/// A symmetry is a permutation of the options, given as each option's image. It must carry the options of
/// every item onto those of an item with the same bounds, and options that agree on a colour onto options that
/// agree. That is checked. Costs need not be kept. The group is all products of the symmetries given.
///
/// ```
/// use polycover::{Model, Solver, Symmetries};
///
/// // Three cells in a row, and the mirror that swaps the ends.
/// let model = Model::from_dlx("a b c\na\nb\nc\na b\nb c\n")?;
/// let mirror = Symmetries::new(&model, [[2, 1, 0, 4, 3]])?;
/// assert_eq!(Solver::new(&model).symmetries(&mirror).count()?, 3);
/// assert_eq!(Solver::new(&model).distinct(&mirror).count()?, 2);
/// assert!(Symmetries::new(&model, [[1, 0, 2, 3, 4]]).is_err());
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone)]
pub struct Symmetries(Arc<Declared>);

struct Declared {
    model: Model,
    checked: LazyLock<Result<Checked>, Box<dyn FnOnce() -> Result<Checked> + Send>>,
    whole: OnceLock<Result<Arc<Generated>>>,
}

struct Checked {
    /// As much of the group as a search can use.
    subgroup: Arc<Group>,
    /// The generators that are not in it.
    others: Vec<Vec<u32>>,
}

impl Symmetries {
    /// The group that some symmetries generate. Fails if one of them is no symmetry of the model.
    pub fn new(
        model: &Model,
        generators: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Result<Self> {
        let checked = Checked::new(model, generators)?;
        Ok(Self::deferred(model, || Ok(checked)))
    }

    /// As [`Self::new`], but the symmetries are asked for, and checked, only when a run first needs them. That run
    /// fails if one is wrong. This saves the work where a solution is found without them.
    pub fn lazy<G>(model: &Model, generators: impl FnOnce() -> G + Send + 'static) -> Self
    where
        G: IntoIterator<Item: IntoIterator<Item = usize>>,
    {
        let own = model.clone();
        Self::deferred(model, move || Checked::new(&own, generators()))
    }

    fn deferred(model: &Model, check: impl FnOnce() -> Result<Checked> + Send + 'static) -> Self {
        Self(Arc::new(Declared {
            model: model.clone(),
            checked: LazyLock::new(Box::new(check)),
            whole: OnceLock::new(),
        }))
    }

    fn checked(&self) -> Result<&Checked> {
        self.0.checked.as_ref().map_err(Error::clone)
    }

    pub(super) fn check_model(&self, model: &Model) -> Result<()> {
        if self.0.model.has_matrix_of(model) {
            Ok(())
        } else {
            Err(Error::input("these symmetries were declared for another model"))
        }
    }

    /// Those that a search can use and that have a property, which products must keep.
    pub(super) fn subgroup(&self, has: impl Fn(&[u32]) -> bool + Send + 'static) -> Self {
        let all = self.clone();
        Self::deferred(&self.0.model, move || {
            Ok(Checked { subgroup: all.checked()?.subgroup.subgroup(has).into(), others: Vec::new() })
        })
    }

    pub(super) fn subgroup_for_search(&self) -> Result<Arc<Group>> {
        Ok(self.checked()?.subgroup.clone())
    }

    /// Fails if it has too many elements to list.
    pub(super) fn whole_group(&self) -> Result<Arc<Generated>> {
        let Checked { subgroup, others } = self.checked()?;
        let generate = || {
            let options = self.0.model.option_count();
            let most = limits::SYMMETRIES.min(limits::SYMMETRY_IMAGES / options.max(1)).max(subgroup.order());
            let group = Generated::new(options, others.iter().chain(subgroup.permutations()), most);
            group.map(Arc::new).ok_or_else(|| {
                let cause =
                    format!("the group has more than {most} symmetries, too many to tell classes apart");
                Error::new(ErrorKind::Unsupported, cause)
            })
        };
        self.0.whole.get_or_init(generate).clone()
    }
}

impl Checked {
    fn new(
        model: &Model,
        generators: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Result<Self> {
        let tuning = Tuning::DEFAULT.symmetry;
        let options = model.option_count();
        let most =
            (tuning.most_images / options.max(1)).clamp(tuning.least_declared_elements, tuning.most_elements);
        let mut closure = Closure::default();
        let mut others = Vec::new();
        for (index, images) in generators.into_iter().enumerate() {
            let fault = |cause: String| Error::input(format!("symmetry {index} (from 0) {cause}"));
            let images = permutation(images, options).map_err(fault)?;
            // Products of symmetries need no check.
            if closure.contains(&images) {
                continue;
            }
            if let Some(item) = broken_item(model.matrix(), &images) {
                let item = quoted(model.item_name(item));
                return Err(fault(format!("carries the options of item {item} onto those of no like item")));
            }
            if !closure.extend(images.clone(), most) {
                others.push(images);
            }
        }
        Ok(Self { subgroup: closure.into_group().into(), others })
    }
}

/// The images, if they are each of so many options once.
fn permutation(images: impl IntoIterator<Item = usize>, options: usize) -> Result<Vec<u32>, String> {
    let mut is_image = vec![false; options];
    let mut permutation = Vec::with_capacity(options);
    for image in images {
        match is_image.get_mut(image) {
            None => return Err(format!("names option {image}, but the model has {options}")),
            Some(true) => return Err(format!("has option {image} as an image twice")),
            Some(is_image) => *is_image = true,
        }
        permutation.push(image as u32);
    }
    if permutation.len() < options {
        return Err(format!("has {} images, but the model has {options} options", permutation.len()));
    }
    Ok(permutation)
}

impl fmt::Debug for Symmetries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetries").finish_non_exhaustive()
    }
}
