/** What the entries of `standard_mapping` mean. A pack may also cite a standard that is not listed. */
export const standards: Readonly<Record<string, { readonly summary: string; readonly url?: string }>> = {
  'OWASP A01:2021': {
    summary: 'Broken Access Control. A user can read or do something that their permissions should rule out.',
    url: 'https://owasp.org/Top10/A01_2021-Broken_Access_Control/',
  },
  'OWASP A02:2021': {
    summary:
      'Cryptographic Failures. Sensitive data is exposed because encryption is absent, weak or misused.',
    url: 'https://owasp.org/Top10/A02_2021-Cryptographic_Failures/',
  },
  'OWASP A03:2021': {
    summary: 'Injection. Outside text reaches a query, command or page, where it is read as syntax.',
    url: 'https://owasp.org/Top10/A03_2021-Injection/',
  },
  'OWASP A04:2021': {
    summary: 'Insecure Design. A needed control was never planned, so even flawless code is open to abuse.',
    url: 'https://owasp.org/Top10/A04_2021-Insecure_Design/',
  },
  'OWASP A05:2021': {
    summary:
      'Security Misconfiguration. Defaults, debug features or broad permissions leave a deployment open.',
    url: 'https://owasp.org/Top10/A05_2021-Security_Misconfiguration/',
  },
  'OWASP A06:2021': {
    summary:
      'Vulnerable and Outdated Components. The product relies on software with known flaws or no upkeep.',
    url: 'https://owasp.org/Top10/A06_2021-Vulnerable_and_Outdated_Components/',
  },
  'OWASP A07:2021': {
    summary:
      'Identification and Authentication Failures. Weak sign-in, recovery or sessions let one person pass as another.',
    url: 'https://owasp.org/Top10/A07_2021-Identification_and_Authentication_Failures/',
  },
  'OWASP A08:2021': {
    summary:
      'Software and Data Integrity Failures. Updates, build inputs or serialized data are trusted without checking where they came from.',
    url: 'https://owasp.org/Top10/A08_2021-Software_and_Data_Integrity_Failures/',
  },
  'OWASP A09:2021': {
    summary:
      'Security Logging and Monitoring Failures. An attack leaves no usable record or raises no alert, or the logs themselves leak data.',
    url: 'https://owasp.org/Top10/A09_2021-Security_Logging_and_Monitoring_Failures/',
  },
  'OWASP A10:2021': {
    summary:
      'Server-Side Request Forgery. A caller chooses where the server sends a request, and so reaches what only the server should.',
    url: 'https://owasp.org/Top10/A10_2021-Server-Side_Request_Forgery_%28SSRF%29/',
  },
  'OWASP LLM01:2025': {
    summary:
      'Prompt Injection. Text from a user, document or tool steers the model away from its instructions.',
    url: 'https://genai.owasp.org/llmrisk/llm01-prompt-injection/',
  },
  'OWASP LLM02:2025': {
    summary:
      'Sensitive Information Disclosure. Personal data, secrets or confidential material escape through a model or the application around it.',
    url: 'https://genai.owasp.org/llmrisk/llm022025-sensitive-information-disclosure/',
  },
  'OWASP LLM03:2025': {
    summary:
      'Supply Chain. A third-party model, adapter, data set or package brings a flaw or a back door with it.',
    url: 'https://genai.owasp.org/llmrisk/llm032025-supply-chain/',
  },
  'OWASP LLM04:2025': {
    summary:
      'Data and Model Poisoning. Someone plants training or embedding data to change how the model behaves.',
    url: 'https://genai.owasp.org/llmrisk/llm042025-data-and-model-poisoning/',
  },
  'OWASP LLM05:2025': {
    summary:
      'Improper Output Handling. What a model returns is run, rendered or passed on without validation.',
    url: 'https://genai.owasp.org/llmrisk/llm052025-improper-output-handling/',
  },
  'OWASP LLM06:2025': {
    summary: 'Excessive Agency. A model has more tools, permissions or freedom to act than its task needs.',
    url: 'https://genai.owasp.org/llmrisk/llm062025-excessive-agency/',
  },
  'OWASP LLM07:2025': {
    summary:
      'System Prompt Leakage. The prompt holds secrets or controls that are safe only while nobody extracts it.',
    url: 'https://genai.owasp.org/llmrisk/llm072025-system-prompt-leakage/',
  },
  'OWASP LLM08:2025': {
    summary:
      'Vector and Embedding Weaknesses. Retrieval returns planted content, or documents that the asker may not see.',
    url: 'https://genai.owasp.org/llmrisk/llm082025-vector-and-embedding-weaknesses/',
  },
  'OWASP LLM09:2025': {
    summary: 'Misinformation. People or programs act on an answer that is convincing and false.',
    url: 'https://genai.owasp.org/llmrisk/llm092025-misinformation/',
  },
  'OWASP LLM10:2025': {
    summary:
      'Unbounded Consumption. Nothing caps how much inference a caller can cause, so cost or load runs away.',
    url: 'https://genai.owasp.org/llmrisk/llm102025-unbounded-consumption/',
  },
  'CWE-22': {
    summary: 'Path traversal. A supplied file name leads outside the folder that it was meant to stay in.',
    url: 'https://cwe.mitre.org/data/definitions/22.html',
  },
  'CWE-78': {
    summary: 'OS command injection. Outside text changes the command that a shell runs.',
    url: 'https://cwe.mitre.org/data/definitions/78.html',
  },
  'CWE-79': {
    summary:
      "Cross-site scripting. Outside text is put into a page and runs as script in someone else's browser.",
    url: 'https://cwe.mitre.org/data/definitions/79.html',
  },
  'CWE-89': {
    summary: 'SQL injection. Outside text changes the structure of a query.',
    url: 'https://cwe.mitre.org/data/definitions/89.html',
  },
  'CWE-352': {
    summary:
      "Cross-site request forgery. Another site makes a signed-in user's browser send a request that the server accepts.",
    url: 'https://cwe.mitre.org/data/definitions/352.html',
  },
  'CWE-362': {
    summary: 'Race condition. Concurrent code uses shared state without the synchronization that it needs.',
    url: 'https://cwe.mitre.org/data/definitions/362.html',
  },
  'CWE-400': {
    summary: 'Uncontrolled resource consumption. A caller can exhaust memory, time, disk or connections.',
    url: 'https://cwe.mitre.org/data/definitions/400.html',
  },
  'CWE-502': {
    summary:
      'Deserialization of untrusted data. Supplied bytes decide which objects are built, and often which code runs.',
    url: 'https://cwe.mitre.org/data/definitions/502.html',
  },
  'CWE-532': {
    summary: 'Sensitive information in a log. Secrets or personal data reach everyone who can read the logs.',
    url: 'https://cwe.mitre.org/data/definitions/532.html',
  },
  'CWE-639': {
    summary:
      "Authorization bypass through a user-controlled key. Changing an id gives access to someone else's record.",
    url: 'https://cwe.mitre.org/data/definitions/639.html',
  },
  'CWE-798': {
    summary: 'Hard-coded credentials. A password or key ships with the code, so anyone with a copy holds it.',
    url: 'https://cwe.mitre.org/data/definitions/798.html',
  },
  'CWE-862': {
    summary: 'Missing authorization. An action is carried out with no check that the caller may ask for it.',
    url: 'https://cwe.mitre.org/data/definitions/862.html',
  },
  'Google review: design': {
    summary: 'Whether the change belongs where it is and fits the rest of the system.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#design',
  },
  'Google review: functionality': {
    summary:
      'Whether the change does what its author meant and its users need, including at the edges and under concurrency.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#functionality',
  },
  'Google review: complexity': {
    summary: 'Whether the code is harder to follow, or more general, than the present problem calls for.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#complexity',
  },
  'Google review: tests': {
    summary: 'Whether the change comes with tests that would fail if it broke.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#tests',
  },
  'Google review: naming': {
    summary: 'Whether names tell a reader what things are and do.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#naming',
  },
  'Google review: comments': {
    summary: 'Whether comments are needed and supply the reasons that code cannot.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#comments',
  },
  'Google review: style': {
    summary: "Whether the code follows the project's style guide. Personal taste does not hold up a change.",
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#style',
  },
  'Google review: documentation': {
    summary: 'Whether the docs were updated along with the behaviour that they describe.',
    url: 'https://google.github.io/eng-practices/review/reviewer/looking-for.html#documentation',
  },
  ADR: {
    summary: 'Architecture decision record: a short note of one decision, its context and its consequences.',
    url: 'https://adr.github.io/',
  },
  'API versioning': {
    summary: 'A breaking change gets a new version, and the old one keeps working while callers move.',
  },
  'Backward compatibility': {
    summary: 'Existing callers, data and configuration keep working after an upgrade.',
  },
  'Data contract testing': {
    summary: 'The shape and meaning that a producer promises its consumers are checked automatically.',
  },
  'Fault tolerance': {
    summary: 'The system keeps serving, perhaps with less, when one of its parts fails.',
  },
  'Golden dataset evaluation': {
    summary: 'Output is scored against a fixed set of cases whose answers were reviewed beforehand.',
  },
  NFR: {
    summary:
      'Non-functional requirements: measurable targets for qualities such as latency, capacity, availability and cost.',
  },
  Observability: {
    summary: 'Logs, metrics and traces are enough to explain what a running system did, without changing it.',
  },
  'Performance engineering': {
    summary: 'Targets for speed and capacity are set early, designed for and measured.',
  },
  'Resilience patterns': {
    summary:
      'Timeouts, bounded retries, circuit breakers and similar means of keeping one failure from spreading.',
  },
  SCA: {
    summary:
      'Software composition analysis: listing the dependencies in use and checking them against known vulnerabilities.',
  },
  'Twelve-Factor: Config': {
    summary:
      'Whatever differs between deployments comes from the environment, so that one build runs everywhere.',
    url: 'https://12factor.net/config',
  },
};

/** What the entries of `technique_mapping` mean. */
export const techniques: Readonly<Record<string, string>> = {
  'adversarial testing': 'Uses input crafted to mislead the system or slip past its defences.',
  'boundary value analysis':
    'Tries the values at each edge of a range and just beyond it, where off-by-one mistakes show.',
  'component testing': 'Exercises one component apart from the rest of the system.',
  'configuration validation': 'Checks settings against their schema, and that what they refer to exists.',
  'consistency checking': 'Compares things that should agree, such as a report and its source.',
  'contract testing': 'Checks that one side of an interface sends and accepts what both sides agreed.',
  'data contract testing':
    'Checks a data set against the columns, types and meanings promised to its consumers.',
  'decision table testing':
    'Lists the combinations of conditions with the outcome of each, and tries every one.',
  'end-to-end testing': 'Drives the assembled product through the interface that its users have.',
  'equivalence partitioning':
    'Groups input that should be treated alike, and tries one member of each group.',
  'fallback path testing':
    'Takes the preferred route away, to see whether a substitute steps in and whether that is reported.',
  'fault injection': 'Causes timeouts, errors or crashes on purpose, to see how the system copes.',
  'golden master testing': 'Compares output with a stored copy that was reviewed and accepted.',
  'idempotency testing': 'Repeats an operation and checks that the effect is that of doing it once.',
  'integration testing': 'Runs components or systems together to find faults in how they meet.',
  'invariant testing': 'Asserts what must always hold, such as unique keys or totals that balance.',
  'mutation testing': 'Plants small faults and checks that the tests notice them.',
  'navigation contract testing':
    'Checks that the promised pages, links and anchors exist and lead where they should.',
  'negative testing': 'Supplies invalid input or forbidden actions, and expects a clean refusal.',
  'performance testing': 'Measures time and use of resources under a stated load.',
  'regression testing': 'Reruns earlier tests to catch what a change broke by accident.',
  'scenario testing': 'Follows a realistic sequence of steps towards something that a user wants.',
  'software composition analysis':
    'Looks up the resolved dependencies in databases of known vulnerabilities.',
  'state transition testing':
    'Moves a system between its states, and tries the moves that should be refused.',
  'static testing': 'Examines code or documents without running them.',
  'test doubles': 'Replaces a collaborator with a stub, fake or mock that the test controls.',
  traceability: 'Links each requirement or comment to the work and the evidence that answer it.',
  'unit testing': 'Calls one function or class in isolation and checks the result.',
  'visual contract testing': 'Checks that a diagram or view keeps its agreed elements and notation.',
};
