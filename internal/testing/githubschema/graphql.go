package githubschema

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

var loadSchema = sync.OnceValues(func() (*ast.Schema, error) {
	text, err := graphQLSchema.read()
	if err != nil {
		return nil, err
	}
	return gqlparser.LoadSchema(&ast.Source{Name: graphQLSchema.file, Input: string(text)})
})

// CheckQuery says why GitHub's schema does not allow a GraphQL query with these variables.
// It also refuses a variable that the query does not declare.
func CheckQuery(query string, variables map[string]any) error {
	schema, err := loadSchema()
	if err != nil {
		return err
	}
	document, problems := gqlparser.LoadQueryWithRules(schema, query, nil)
	if len(problems) > 0 {
		return problems
	}
	if len(document.Operations) != 1 {
		return fmt.Errorf("the query has %d operations, not 1", len(document.Operations))
	}
	operation := document.Operations[0]
	for name := range variables {
		if operation.VariableDefinitions.ForName(name) == nil {
			return fmt.Errorf("the query does not declare $%s", name)
		}
	}
	// GitHub sees the variables as JSON.
	var sent map[string]any
	if err := convert(variables, &sent); err != nil {
		return err
	}
	_, err = validator.VariableValues(schema, operation, sent)
	return err
}

func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
