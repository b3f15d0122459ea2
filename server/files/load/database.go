package load

import (
	"context"
	"errors"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/cell"
)

// database is what a job learns before it reads. The zero value is a new database.
type database struct {
	client throngv1.SegmentServiceClient
	// kinds has the attributes that hold values, by folded name.
	kinds map[string]cell.Kind
	zone  *time.Location
}

// wireKinds is indexed by cell.Kind.
var wireKinds = [...]throngv1.Kind{
	cell.Text: throngv1.Kind_KIND_TEXT, cell.Number: throngv1.Kind_KIND_NUMBER, cell.Date: throngv1.Kind_KIND_DATE,
	cell.Location: throngv1.Kind_KIND_LOCATION, cell.Rank: throngv1.Kind_KIND_NUMBER,
}

func (job *Job) lookUp(ctx context.Context, connect Connect) (db database, err error) {
	if job.DryRun || job.Mode() != Attributes && job.Where == nil {
		return db, nil
	}
	if db.client, err = connect(false); errors.Is(err, engine.ErrNoDatabase) {
		return database{}, nil
	}
	if err == nil && job.Mode() == Attributes {
		err = db.listKinds(ctx)
	}
	if err == nil && job.Where != nil {
		err = db.findZone(ctx)
	}
	return db, err
}

func (db *database) listKinds(ctx context.Context) error {
	db.kinds = map[string]cell.Kind{}
	for request := (&throngv1.ListNamesRequest{PageSize: 10_000}); ; {
		reply, err := db.client.ListNames(ctx, request)
		if err != nil {
			return err
		}
		for _, info := range reply.GetNames() {
			for kind := cell.Text; kind <= cell.Location; kind++ {
				if info.GetKind() == wireKinds[kind] && info.GetUsers() > 0 {
					db.kinds[value.Fold(info.GetName())] = kind
				}
			}
		}
		if request.PageToken = reply.GetNextPageToken(); request.GetPageToken() == "" {
			return nil
		}
	}
}

func (db *database) findZone(ctx context.Context) error {
	config, err := db.client.GetConfig(ctx, &throngv1.GetConfigRequest{})
	if err == nil {
		db.zone, err = time.LoadLocation(config.GetTimeZone())
	}
	return err
}
