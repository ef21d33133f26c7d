// Oracle prints what go/types binds each call to, in the rows of CallOracle.java.
// Its argument is a file with the output of `go list -deps -test -json ./...`, and it runs in the same folder.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
)

type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
}

var (
	positions = token.NewFileSet()
	checked   = map[string]*types.Package{"unsafe": types.Unsafe}
	root      string
)

// Import finds a package that was checked before, since `go list` puts dependencies first.
func (p listed) Import(path string) (*types.Package, error) {
	if mapped, ok := p.ImportMap[path]; ok {
		path = mapped
	}
	if found := checked[path]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("%s is not listed", path)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	root = must(os.Getwd())
	for input := json.NewDecoder(must(os.Open(os.Args[1]))); input.More(); {
		var p listed
		must(0, input.Decode(&p))
		// The packages with this ending are the generated runners of tests.
		if p.ImportPath != "unsafe" && filepath.Ext(p.ImportPath) != ".test" {
			check(p)
		}
	}
}

func check(p listed) {
	var files []*ast.File
	for _, name := range p.GoFiles {
		files = append(files, must(parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)))
	}
	isOwn := filepath.IsLocal(must(filepath.Rel(root, p.Dir)))
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: p, IgnoreFuncBodies: !isOwn}
	checked[p.ImportPath] = must(config.Check(p.ImportPath, positions, files, info))
	if isOwn {
		for _, file := range files {
			members(file)
			ast.Inspect(file, func(node ast.Node) bool { visit(node, info); return true })
		}
	}
}

func members(file *ast.File) {
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				fmt.Printf("member\t%s\n", span(spec))
			}
		} else {
			fmt.Printf("member\t%s\n", span(declaration))
		}
	}
}

func visit(node ast.Node, info *types.Info) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		fmt.Printf("decl\t%s\t%s\n", span(node), node.Name)
	case *ast.TypeSpec:
		if declared, ok := node.Type.(*ast.InterfaceType); ok {
			for _, method := range declared.Methods.List {
				for _, name := range method.Names {
					fmt.Printf("decl\t%s\t%s\n", span(method), name)
				}
			}
		}
	case *ast.CallExpr:
		name := callee(node.Fun)
		if function, ok := info.Uses[name].(*types.Func); ok && function.Pos().IsValid() {
			fmt.Printf("call\t%s\t%s\t%s\n", place(name.Pos()), place(function.Pos()), name)
		}
	}
}

func callee(expression ast.Expr) *ast.Ident {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return expression
	case *ast.SelectorExpr:
		return expression.Sel
	case *ast.IndexExpr:
		return callee(expression.X)
	case *ast.IndexListExpr:
		return callee(expression.X)
	}
	return nil
}

// place gives a file and a line, whatever `//line` comments say.
func place(at token.Pos) string {
	position := positions.PositionFor(at, false)
	return fmt.Sprintf("%s\t%d", filepath.ToSlash(must(filepath.Rel(root, position.Filename))), position.Line)
}

func span(node ast.Node) string {
	return fmt.Sprintf("%s\t%d", place(node.Pos()), positions.PositionFor(node.End(), false).Line)
}
