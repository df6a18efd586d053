package fact

// MaxFileBytes is the size of the largest file that a git generator reads.
const MaxFileBytes = 2 << 20

// A Snapshot is the content of one commit. Successive snapshots share the objects that did not change.
type Snapshot struct {
	Commit string
	// Tip is the id that the ref holds. It differs from Commit for an annotated tag.
	Tip  string
	Root *Object
	// Modules is nil if the commit has no .gitmodules, and Audit if no policy asks for its signature.
	Modules *Modules
	Audit   *Audit
}

// An Object is a git tree or blob. Objects with equal ids have equal content.
type Object struct {
	ID [20]byte

	// Entries are a tree's children, sorted by the plain byte order of their names.
	Entries []Entry
	// HasLinks says that a tree has a symbolic link or a submodule somewhere beneath it.
	HasLinks bool

	// Data is a file's content, a link's target, or a tree in git's encoding. It is nil if TooLarge.
	Data     []byte
	TooLarge bool
}

// An Entry is a name in a tree. A submodule's Object has the id of its commit, and nothing else.
type Entry struct {
	Name   string
	Kind   EntryKind
	Object *Object
}

// EntryKind is what a name in a tree stands for.
type EntryKind uint8

// The kinds of entry.
const (
	File EntryKind = iota + 1
	Directory
	Link
	Submodule
)
