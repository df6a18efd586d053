package desired

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func TestACompressedRecordGivesItsApplication(t *testing.T) {
	// The dictionary may be made from an Application that is larger than a dictionary can be.
	for _, valuesBytes := range []int{500, 200_000} {
		random := rand.New(rand.NewPCG(1, uint64(valuesBytes)))
		var values strings.Builder
		for values.Len() < valuesBytes {
			fmt.Fprintf(&values, "key%d: é%x\n", values.Len(), random.Uint64())
		}
		var compressor Compressor
		kept := &Record{State: Keep}
		require.Same(t, kept, compressor.Compress(kept, compressFrom))
		for held := compressFrom - 2; held < compressFrom+50; held++ {
			text := values.String()
			if held > compressFrom+25 { // the template has been edited
				text = strings.ToUpper(text[random.IntN(len(text)):])
			}
			app := argo.Application{Metadata: argo.Metadata{Name: fmt.Sprint("app-", held)}}
			app.Spec.Source = &argo.Source{Path: strings.ToValidUTF8(text, "")}
			encoded, err := json.Marshal(app)
			require.NoError(t, err)
			record := &Record{State: Apply, Application: encoded}

			small := compressor.Compress(record, held)
			require.Equal(t, encoded, small.ApplicationJSON())
			require.Equal(t, encoded, []byte(record.Application), "the caller's record is as it was")
			if valuesBytes == 500 && held >= compressFrom && held <= compressFrom+25 {
				require.Less(t, cap(small.Application), len(encoded)/4)
			}
		}
	}
}
