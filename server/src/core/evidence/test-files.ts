const sourceFile =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|go|java|kt|scala|groovy|rs|cs|fs|rb|php|swift|dart|ex|lua|c|cc|cpp)$/;
const testFile =
  /(^|\/)(tests?|__tests__|__mocks__|e2e|testdata|conftest\.py|test_[^/]*\.py)(\/|$)|[._](test|spec)\.\w+$|Tests?\.\w+$/;

export const isTestFile = (path: string): boolean => testFile.test(path);

/** Whether a line coverage report could be expected to hold a file. */
export const isMeasurable = (path: string): boolean =>
  sourceFile.test(path) && !isTestFile(path) && !/\.(d|config)\.[cm]?[jt]s$/.test(path);
