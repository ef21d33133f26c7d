//! A small project for each server. Emoji stand before each name, so that columns and UTF-16 units differ.

pub(super) const NAME: &str = "Total";

/// A path and its text.
type File = (&'static str, &'static str);

pub(super) struct Sample {
    pub(super) server: &'static str,
    pub(super) build: &'static [File],
    /// Declares the name.
    pub(super) library: File,
    /// Calls it.
    pub(super) user: File,
    /// Calls it too, and is written while the server runs.
    pub(super) newcomer: File,
}

const POM: &str = "<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
</project>
";

pub(super) const SAMPLES: [Sample; 4] = [
    Sample {
        server: "typescript-language-server",
        // Two projects, of which the server would load only one.
        build: &[("cart/tsconfig.json", "{}"), ("till/tsconfig.json", "{}")],
        library: ("cart/cart.ts", "/** Adds up 😀. */ export function Total(a: number): number { return a; }\n"),
        user: (
            "till/till.ts",
            "import * as cart from '../cart/cart';\nexport const due = ['😀😀😀😀😀😀', cart.Total(1)];\n",
        ),
        newcomer: ("cart/tax.ts", "import { Total } from './cart';\nexport const tax = Total(2);\n"),
    },
    Sample {
        server: "pyright",
        build: &[],
        library: ("cart.py", "def Total(a: int) -> int:\n    \"\"\"Adds up.\"\"\"\n    return a\n"),
        user: ("till.py", "from cart import Total\n\ndue = ['😀😀😀😀😀😀', Total(1)]\n"),
        newcomer: ("tax.py", "from cart import Total\n\ntax = Total(2)\n"),
    },
    Sample {
        server: "gopls",
        build: &[("go.mod", "module shop\n\ngo 1.21\n")],
        library: ("cart.go", "package shop\n\n// Adds up.\nfunc /* 😀 */ Total(a int) int { return a }\n"),
        user: ("till.go", "package shop\n\nvar Due = []any{\"😀😀😀😀😀😀\", Total(1)}\n"),
        newcomer: ("tax.go", "package shop\n\nvar Tax = Total(2)\n"),
    },
    Sample {
        server: "jdtls",
        build: &[("pom.xml", POM)],
        library: (
            "src/main/java/shop/Cart.java",
            "package shop;\nclass Cart {\n  /** Adds up 😀. */ static int Total(int a) { return a; }\n}\n",
        ),
        user: (
            "src/main/java/shop/Till.java",
            "package shop;\nclass Till { String due = \"😀😀😀😀😀😀\" + Cart.Total(1); }\n",
        ),
        newcomer: ("src/main/java/shop/Tax.java", "package shop;\nclass Tax { int tax = Cart.Total(2); }\n"),
    },
];
