package tmpl

import (
	"reflect"
	"strings"
)

// This file prices work in steps. A step is about a microsecond, which is what one action takes.
const (
	// callSteps bounds the depth of recursion, and with it the stack.
	callSteps = 100
	// cryptoSteps is the price of a function that is slow on purpose.
	cryptoSteps = maxSteps / 5
	// comparedBytes is how much text one step compares or hashes.
	comparedBytes = 4096
	// parsedBytes is how much JSON or YAML one step reads or writes.
	parsedBytes = 16
	// comparedItems is how many items of a list one step compares.
	comparedItems = 50
	// searchedVariables is how many variables one step looks through to find one.
	searchedVariables = 200
)

// plainName gives mustUniq as uniq. The two differ only in how they fail.
func plainName(function string) string {
	if rest, found := strings.CutPrefix(function, "must"); found {
		return strings.ToLower(rest[:1]) + rest[1:]
	}
	return function
}

// estimateSteps prices a call, given the function's plain name. The functions that it leaves out take time in
// proportion to their arguments and results, and little enough for maxTotalBytes to bound it.
func estimateSteps(name string, args []reflect.Value, stepsLeft int) int {
	size := func(i int) int { return sizeOf(args[i], 0) }
	switch name {
	case "bcrypt", "htpasswd", "derivePassword", "buildCustomCert", "genPrivateKey", "genCA", "genCAWithKey",
		"genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey":
		return cryptoSteps
	case "regexMatch", "regexFind":
		return RegexpSteps(args[0].String(), args[1].String(), false, stepsLeft)
	case "regexFindAll", "regexSplit", "regexReplaceAll", "regexReplaceAllLiteral":
		return RegexpSteps(args[0].String(), args[1].String(), true, stepsLeft)
	case "get", "hasKey":
		return textSteps(args[1])
	case "dig":
		steps := 0
		for _, key := range args[0].Seq2() {
			steps += textSteps(key.Elem())
		}
		return steps
	case "pluck":
		return textSteps(args[0]) * args[1].Len()
	case "uniq":
		if list := args[0].Elem(); list.Kind() == reflect.Slice {
			return list.Len() / 2 * size(0) / itemBytes / comparedItems
		}
	case "without":
		return args[1].Len() * size(0) / itemBytes / comparedItems
	case "trimAll", "trimall":
		return args[0].Len() * args[1].Len() / comparedBytes
	case "add1f", "addf", "subf", "mulf", "divf":
		// These count in decimals, which can grow by hundreds of digits with each operand.
		operands := 2
		if last := args[len(args)-1]; last.Kind() == reflect.Slice {
			operands = last.Len() + 1
		}
		return operands * (10 + operands)
	case "dateInZone", "date_in_zone", "htmlDateInZone":
		return 30 // the zone is loaded each time
	case "randAlpha", "randAlphaNum", "randAscii", "randNumeric":
		return int(args[0].Int())
	case "semver":
		return size(0) / 4
	case "semverCompare":
		return args[0].Len()*4 + size(1)/4 + args[0].Len()*args[1].Len()/comparedItems
	case "toYaml", "fromJson":
		return size(0) / parsedBytes
	case "fromYaml", "fromYamlArray":
		nodes := 0
		for _, mark := range []string{"\n", ",", "[", "{", "- "} {
			nodes += strings.Count(args[0].String(), mark)
		}
		return size(0)/parsedBytes + 2*nodes
	}
	return 0
}

// resultSteps prices what a call's arguments cannot tell: how far the aliases of YAML expand.
func resultSteps(name string, size int) int {
	if name == "fromYaml" || name == "fromYamlArray" {
		return size / parsedBytes
	}
	return 0
}

// textSteps prices comparing a text, or looking it up in a map.
func textSteps(value reflect.Value) int {
	if value.Kind() != reflect.String {
		return 0
	}
	return value.Len() / comparedBytes
}

// sortSteps prices sorting the keys of a map, which range does even if it ends after one pass.
func sortSteps(value reflect.Value) (steps int) {
	if value.Kind() != reflect.Map {
		return 0
	}
	const comparisons = 16 // for each key
	for key := range value.Seq() {
		steps += 1 + comparisons*textSteps(key)
	}
	return steps
}

// nameSteps prices a literal or a chain of fields, beyond the one step that any node takes.
func nameSteps(names ...string) (steps int) {
	for _, name := range names {
		steps += len(name) / comparedBytes
	}
	return steps + len(names)/4
}

// searchSteps prices finding a variable, which text/template does by comparing its name with each one declared.
func searchSteps(name string, declared int) int {
	return declared/searchedVariables + declared*len(name)/comparedBytes
}
