export const commit = 'a'.repeat(40);

export const diff = `diff --git "a/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js" "b/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js"
--- "a/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js"
+++ "b/src/\\346\\224\\257\\346\\211\\225\\343\\201\\204.js"
@@ -1,3 +1,5 @@
 one
-two
+2
+++i
+3
 three
@@ -20,2 +22,2 @@
 twenty
-last
\\ No newline at end of file
+last
diff --git a/old name.js b/new name.js
rename from old name.js
rename to new name.js
--- a/old name.js
+++ b/new name.js
@@ -1 +1,2 @@
 one
+two
`;

/** One for each kind of place in `diff`. */
export const comments = [
  { path: 'src/支払い.js', line: 23, body: 'Added' },
  { path: 'src/支払い.js', line: 22, body: 'Unchanged' },
  { path: 'src/支払い.js', startLine: 3, line: 5, body: 'A range' },
  { path: 'src/支払い.js', startLine: 2, line: 2, body: 'A range of one' },
  { path: 'new name.js', oldPath: 'old name.js', line: 2, body: 'Renamed' },
];

/** Opens a pull request with `diff` on a stand-in. */
export function withPullRequest(server) {
  server.state.branches.fix = commit;
  return { ...server, forge: server.tracker.forge, number: server.pullRequest('fix', { diff }) };
}
