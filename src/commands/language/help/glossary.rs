//! Help on statistical terms: what each means, and where to find it.

use crate::report::{Prose, Report, Table};

pub struct Term {
    pub title: &'static str,
    /// In lower case, with `_` for a space or a hyphen.
    pub words: &'static [&'static str],
    /// A [`Prose`] template.
    text: &'static str,
    pub example: &'static str,
}

impl Term {
    pub fn page(&self) -> Report {
        let mut report = Report::titled(self.title.into());
        report.say(Prose::fill(self.text, Vec::new()));
        super::add_examples(&mut report, &[self.example]);
        report
    }
}

pub fn index() -> Report {
    let table = Table::for_readers("")
        .labels("", "Type", GLOSSARY.iter().map(|term| format!("help {}", term.words[0].replace('_', " "))))
        .texts("", "For", GLOSSARY.iter().map(|term| term.title));
    Report::titled("terms".into()).with(table)
}

pub static GLOSSARY: &[Term] = &[
    Term {
        title: "Variance inflation factor",
        words: &["vif", "multicollinearity", "collinearity", "tolerance"],
        text: "How many times larger a coefficient's variance is because the other predictors overlap with it: 1 / (1 − *R*²), where *R*² is from predicting it by them. Tolerance is 1 / VIF. Above 10, its own part is hard to estimate, though predictions are unharmed. It is in the coefficients table, and `assumptions` judges it.",
        example: "example mtcars\nquietly regress mpg ~ wt + disp + cyl as m\nshow term vif on m.coefficients",
    },
    Term {
        title: "Homoscedasticity",
        words: &[
            "homoscedasticity",
            "heteroscedasticity",
            "homoskedasticity",
            "heteroskedasticity",
            "equal_variance",
            "breusch_pagan",
            "robust",
        ],
        text: "The errors are equally spread at every predicted value. A funnel in the plot of residuals is the opposite, heteroscedasticity: the coefficients are still fair, but their standard errors are not. `assumptions` tests it, and `se=hc3` gives errors that allow for it.",
        example: "example mtcars\nquietly regress mpg ~ hp\nplot residuals\nregress mpg ~ hp se=hc3",
    },
    Term {
        title: "Linearity",
        words: &["linearity", "nonlinear", "curvilinear", "curve"],
        text: "A straight line describes the relation, so the residuals show no bend. If they do, add a square or take a logarithm.",
        example: "example mtcars\nplot mpg ~ hp degree=2\nregress mpg ~ hp + hp^2",
    },
    Term {
        title: "The p-value",
        words: &["p_value", "p", "significance", "significant", "sig", "alpha"],
        text: "How often a result at least this far from nothing would turn up if there were no effect in the population. Below alpha, usually .05, it is called significant. It does not say how large the effect is, or how likely it is to be real. SPSS heads it Sig.",
        example: "correlate r=.205 n=90\nexplain",
    },
    Term {
        title: "R squared",
        words: &["r2", "r_squared", "adjusted_r2", "adj_r2", "pre"],
        text: "The share of the outcome's variation that the model accounts for: *SS* model / *SS* total. It is also the proportionate reduction in error over guessing the mean. Any added predictor raises it, which adjusted *R*² allows for.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp as m\nprint m.r2, m.adj_r2",
    },
    Term {
        title: "Coefficients",
        words: &["coefficient", "slope", "intercept", "b", "beta", "standardized"],
        text: "*b* is the change in the predicted outcome for 1 more of a predictor, with the others held still. The intercept is the prediction when all are 0. β is *b* in standard deviations, so that predictors in different units can be compared.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp\nexplain",
    },
    Term {
        title: "Standard error",
        words: &["standard_error", "se", "see"],
        text: "How much an estimate would vary from sample to sample. The standard error of estimate is another thing: the typical size of a residual, in the outcome's units.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp as m\nprint m.se[\"wt\"], m.see",
    },
    Term {
        title: "Confidence and prediction intervals",
        words: &["confidence_interval", "ci", "interval", "prediction_interval"],
        text: "Of the 95% confidence intervals from many samples, 95% hold the true value. A prediction interval is for one new case, not for a mean, and so is wider. `ci=` sets the level.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp\npredict wt=3 hp=120 ci=90",
    },
    Term {
        title: "Degrees of freedom",
        words: &["degrees_of_freedom", "df"],
        text: "How many values are still free to vary once the estimates are fixed. A correlation has *N* − 2. A regression's error has *N* less its number of coefficients.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp as m\nprint m.df1, m.df2",
    },
    Term {
        title: "Sums of squares and F",
        words: &["sum_of_squares", "sums_of_squares", "ss", "mean_square", "f", "f_test"],
        text: "*SS* total is the squared error from guessing the mean, *SS* error is what the model leaves, and *SS* model is the difference. Each over its *df* is a mean square, and *F* is the model's mean square over the error's.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp as m\nshow on m.anova",
    },
    Term {
        title: "Outliers and influence",
        words: &["outlier", "influence", "leverage", "cook", "cooks_distance", "mahalanobis"],
        text: "An outlier is far from its prediction: beyond 3.3 standardized residuals. Leverage is how unusual a row's predictors are. Cook's distance joins the two, and above 1 the coefficients lean on that row. Check such rows for slips; do not just delete them.",
        example: "example mtcars\nquietly regress mpg ~ wt + hp\nresiduals",
    },
    Term {
        title: "The normal distribution",
        words: &["normal", "shapiro_wilk", "kolmogorov_smirnov", "lilliefors", "skewness", "kurtosis", "qq"],
        text: "Tests and intervals assume that the errors follow the bell curve. A small *p* from `normality` is evidence against that. Large samples fail on trifles, so look at the Q-Q plot too. Skewness measures lopsidedness and kurtosis heavy tails; both are 0 for the bell curve.",
        example: "example sets\nnormality set1\nplot qq set1",
    },
    Term {
        title: "Independence",
        words: &["independence", "durbin_watson", "autocorrelation", "cluster"],
        text: "One row's error says nothing about another's. Durbin-Watson is near 2 when neighbouring rows are unrelated, which means something only if they are in order of time. For pupils in classes and the like, use `cluster=`.",
        example: "example airquality\nquietly regress Temp ~ Wind\nassumptions order=row()",
    },
    Term {
        title: "Effect size",
        words: &["effect_size", "cohens_d", "eta_squared", "cramers_v"],
        text: "How large a difference or a relation is, whatever the sample's size. Cohen called *r* of .1, .3 and .5, and *d* of .2, .5 and .8, small, medium and large. Each test gives its own, and `explain` reads it.",
        example: "example penguins\nquietly ttest body_mass ~ sex\nexplain",
    },
    Term {
        title: "Controlling for a variable",
        words: &["partial_correlation", "partial", "control", "controlling", "semipartial", "confound", "covariate"],
        text: "A partial correlation is that between two measures once a third is taken out of both. A semipartial one takes it out of the predictor only, and `importance` gives it.",
        example: "example mtcars\ncorrelate mpg qsec control=[hp]",
    },
    Term {
        title: "Choosing predictors",
        words: &["selection", "stepwise", "forward", "backward", "hierarchical", "subsets", "aic", "bic"],
        text: "`method=` lets the data choose the predictors, by *p* or by AIC or BIC, where lower is better. The *p*-values that follow are too small, since chance helped to choose. In a hierarchical model you choose the order yourself, with `then`.",
        example: "example cement\nregress y ~ . method=stepwise",
    },
    Term {
        title: "Overfitting",
        words: &["overfitting", "cross_validation", "shrinkage"],
        text: "A model with many terms learns its sample's accidents, and does worse on new cases. `crossvalidate` measures the loss.",
        example: "example mtcars\nquietly regress mpg ~ poly(hp, 6)\ncrossvalidate",
    },
    Term {
        title: "Extrapolation",
        words: &["extrapolation"],
        text: "Predicting outside the range of the data, where nothing shows that the pattern holds. `predict` warns of it.",
        example: "example voice\nquietly regress deepness ~ height\npredict height=84",
    },
    Term {
        title: "Moderation",
        words: &["moderation", "moderator", "simple_slopes"],
        text: "One predictor's slope depends on another. Fit their product with a star between them, then ask `slopes` for the slope at several values.",
        example: "example mtcars\nquietly regress mpg ~ hp * wt\nslopes hp at=wt",
    },
    Term {
        title: "Mediation",
        words: &["mediation", "mediator", "indirect_effect"],
        text: "A predictor works on the outcome by way of a third variable. The indirect effect is the product of the two paths. The data cannot show that the causes run in that order.",
        example: "example mtcars\nmediate mpg ~ disp through=wt reps=1000",
    },
    Term {
        title: "The bootstrap",
        words: &["bootstrap", "resampling"],
        text: "Fitting again to many samples drawn from your own rows, to see how much an estimate varies without assuming normal errors.",
        example: "example mtcars\nregress mpg ~ wt se=bootstrap reps=1000",
    },
    Term {
        title: "Odds ratio",
        words: &["odds_ratio", "odds", "separation"],
        text: "How many times the odds of the event are multiplied by 1 more of a predictor; 1 is no effect. It is not a ratio of probabilities. Under separation a predictor tells the outcomes apart without error, and its odds ratio has no estimate.",
        example: "example mtcars\nlogistic am ~ hp",
    },
    Term {
        title: "Cronbach's alpha",
        words: &["cronbach", "cronbachs_alpha", "internal_consistency", "likert"],
        text: "How well a scale's items agree, from 0 to 1; .7 is a common least. Reverse the negatively worded items first.",
        example: "example bfi\ncompute A1 = reverse(A1, 1, 6)\nreliability A1..A5\ncompute agreeable = row_mean(A1..A5, min=4)",
    },
    Term {
        title: "Missing values",
        words: &["missing_value", "listwise", "pairwise", "na"],
        text: "A model leaves out each row that lacks one of its variables (listwise), and a correlation only those that lack one of its pair (pairwise). A note says how many. `missing` turns codes such as 99 into missing values.",
        example: "example airquality\nprint sum(is_missing(Ozone))\ncorrelate Ozone Solar.R Wind missing=listwise",
    },
    Term {
        title: "z-scores",
        words: &["z_score", "standard_deviation"],
        text: "The standard deviation is the typical distance from the mean. A z-score is a value's own distance, counted in standard deviations.",
        example: "example voice\ncompute tallness = z(height)\nshow\nprint sd(height)",
    },
    Term {
        title: "Chi-square",
        words: &["chi_square", "chisquare", "chi_squared", "chisq", "fishers_exact", "contingency"],
        text: "Whether two columns of groups are related: χ² adds up how far each count is from what it would be if they were not. `crosstab` gives it, with Fisher's exact test for a 2 × 2 table.",
        example: "example penguins\ncrosstab species island",
    },
    Term {
        title: "Tests of ranks",
        words: &["nonparametric", "mann_whitney", "wilcoxon", "kruskal_wallis", "spearman"],
        text: "They use only the order of the values, so outliers and skew do little harm. `method=rank` makes `ttest` Mann-Whitney's or Wilcoxon's test and `anova` Kruskal-Wallis. `correlate` has `method=spearman`.",
        example: "example mtcars\nttest mpg ~ am method=rank",
    },
    Term {
        title: "Comparing two means",
        words: &["t_test", "welch", "levene"],
        text: "SPSS prints Levene's test to choose between two *t* tests. Welch's is sound whether or not the variances are equal, so `ttest` uses it and needs no Levene's test. `equal=true` gives Student's.",
        example: "example mtcars\nttest mpg ~ am",
    },
    Term {
        title: "Counts and the mode",
        words: &["mode", "bar_chart", "percent", "percentage"],
        text: "The mode is the commonest value, which `frequencies` shows. There is no bar chart, but a histogram of whole numbers gives each its own bar.",
        example: "example mtcars\nfrequencies carb\nplot histogram carb",
    },
    Term {
        title: "Opening a file",
        words: &["excel", "csv", "spss", "stata", "file", "spreadsheet"],
        text: "`load` reads Excel, CSV, SPSS and Stata files. Put the file's name in quotes; Tab completes it. `save` writes one.",
        example: "example voice\nsave \"voice.xlsx\"\nload \"voice.xlsx\"",
    },
];
