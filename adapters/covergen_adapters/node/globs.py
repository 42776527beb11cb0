"""Which files of a package are sources, which are specs, and which are neither."""

EXTENSIONS = "{js,jsx,mjs,cjs,ts,tsx,mts,cts}"

SOURCES = (f"**/*.{EXTENSIONS}",)
SPECS = (f"**/*.{{test,spec}}.{EXTENSIONS}",)

TEST_SUPPORT = (
    "**/{test,tests,spec,specs,e2e,cypress,test-utils,test-helpers,mocks}/**",
    "**/{__tests__,__test__,__mocks__,__fixtures__,__snapshots__}/**",
    f"**/*.{{test,spec,test-d,e2e,e2e-spec,cy,bench,mock,fixture,setup}}.{EXTENSIONS}",
    f"**/{{test,tests,setupTests,setup-tests,test-setup,testSetup,jest-setup}}.{EXTENSIONS}",
    f"**/{{vitest-setup,test-utils,testUtils,test-helpers,testHelpers}}.{EXTENSIONS}",
)
NOT_SOURCES = (
    *TEST_SUPPORT,
    "**/*.d.{ts,mts,cts}",
    f"**/*.{{stories,min,generated,gen}}.{EXTENSIONS}",
    f"{{*.config,*.config.*,*.conf,*.workspace,gulpfile,Gruntfile}}.{EXTENSIONS}",
    f"**/{{vite,vitest,jest,babel,eslint,rollup,webpack,tsup,next}}.config.{EXTENSIONS}",
    f"**/.*.{EXTENSIONS}",
    "**/.*/**",
    "**/{node_modules,vendor,dist,__generated__}/**",
    "{build,out,coverage,public,scripts,docs,example,examples,bench,benchmark,benchmarks}/**",
)

DEPENDENCIES = ("node_modules",)
CACHES = (".vite", ".vite-temp", ".swc", ".turbo", ".nyc_output", ".eslintcache", "*.tsbuildinfo")
CARRIED = (".pnp.cjs", ".pnp.loader.mjs", ".yarn/**")
