import { UserError } from '@threadwise/contracts';
import { quote } from '../../quote.ts';
import { readId, spellsMissing } from '../../values.ts';
import type { Draft } from '../drafts.ts';
import { withoutKind } from './paths.ts';

function idOfPost(id: string): string {
  return `post/${withoutKind(id)}`;
}

function postOf({ cells, place }: Draft): string | null {
  const id = readId(cells.post_id ?? '', 'post_id', place);
  return spellsMissing(id) ? null : idOfPost(id);
}

/** The ids of the posts that a parent may name. 0 is no such id if it is also the parent of another post's comment. */
export function answerablePosts(comments: Draft[], posts: Draft[]): string[] {
  const strays = comments.filter(
    (comment) => ![null, idOfPost(comment.parent ?? '')].includes(postOf(comment)),
  );
  const elsewhere = new Set(strays.map(({ parent }) => parent));
  return posts.map(({ id }) => id).filter((id) => !elsewhere.has(id));
}

/** Hangs comments under the posts of another table. Their ids may collide, so a post's becomes post/<id>. */
export function attachToPosts(comments: Draft[], posts: Draft[]): void {
  for (const post of posts) post.id = idOfPost(post.id);
  const postIds = new Set(posts.map(({ id }) => id));
  const byId = new Map(comments.map((comment) => [withoutKind(comment.id), comment]));
  // Then a parent that is written is a comment.
  const blankMeansPost = comments.some((comment) => comment.parent === null && postOf(comment) !== null);

  for (const comment of comments) {
    const { parent, place } = comment;
    const post = postOf(comment);
    comment.conversation = post ?? comment.conversation;
    if (parent === null || parent.startsWith('t3_')) {
      comment.parent = parent === null ? post : idOfPost(parent);
      continue;
    }
    const asComment = byId.get(withoutKind(parent));
    const asPost = idOfPost(parent);
    const couldBePost =
      !blankMeansPost && !parent.startsWith('t1_') && (post ? post === asPost : postIds.has(asPost));
    if (!couldBePost) comment.parent = asComment?.id ?? parent;
    else if (!asComment || asComment === comment || postOf(asComment) !== post) comment.parent = asPost;
    else {
      throw new UserError(
        `${place}: the parent ${quote(parent)} could be the post or the comment with that id. ` +
          'Give each comment its post in a column post_id, and leave the parent blank where it answers the post.',
      );
    }
  }
}
